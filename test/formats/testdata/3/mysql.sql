CREATE TABLE `{namespace}_documents` (
  `tenant` varbinary(64) NOT NULL,
  `kind` varbinary(16) NOT NULL,
  `name` varbinary(400) NOT NULL,
  `value` mediumblob NOT NULL COMMENT 'JSON for the kinds level, components and locations',
  PRIMARY KEY (`tenant`,`kind`,`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_documents VALUES ('@8d9001d32c6a703d95921a77115050f3', 'index', '', X'a106a101f5');
INSERT INTO {namespace}_documents VALUES ('@8d9001d32c6a703d95921a77115050f3', 'webhook', 'a1cf33c7bd92a3291623c4fa', '{"id":"a1cf33c7bd92a3291623c4fa","url":"http://127.0.0.1:9/gone","secrets":[{"key":"ZXhhbXBsZSwgbm90IGEgc2VjcmV0IDEuLi4uLi4uLi4="}],"created_at":"2026-12-29T15:29:56.762Z","created_by":{"id":"ff777a61618f","name":"till"},"cursor":{"seq":32,"stamp":"9ab82f42400adf34"},"last_error":{"at":"2026-12-29T15:29:56.859Z","message":"the receiver answered 410, and only a 2xx is a delivery","status":410},"disabled":"gone"}');
INSERT INTO {namespace}_documents VALUES ('@8d9001d32c6a703d95921a77115050f3', 'webhook', 'b36d9bf60f268ed5aefc690a', '{"id":"b36d9bf60f268ed5aefc690a","url":"http://127.0.0.1:9/ok","types":["order.*","stock.set"],"batch":10,"secrets":[{"key":"ZXhhbXBsZSwgbm90IGEgc2VjcmV0IDIuLi4uLi4uLi4="},{"key":"ZXhhbXBsZSwgbm90IGEgc2VjcmV0IDMuLi4uLi4uLi4=","until":"2026-12-30T15:29:56.748Z"}],"created_at":"2026-12-29T15:29:56.74Z","created_by":{"id":"ff777a61618f","name":"till"},"revision":2,"moves":1,"cursor":{"seq":34,"stamp":"07993f0777f863ba"},"last_delivery_at":"2026-12-29T15:29:56.786Z"}');
INSERT INTO {namespace}_documents VALUES ('@8d9001d32c6a703d95921a77115050f3', 'webhook', 'eee90dc29032e3990956c2ff', '{"id":"eee90dc29032e3990956c2ff","url":"http://127.0.0.1:9/down","secrets":[{"key":"ZXhhbXBsZSwgbm90IGEgc2VjcmV0IDQuLi4uLi4uLi4="}],"created_at":"2026-12-29T15:29:56.769Z","created_by":{"id":"ff777a61618f","name":"till"},"cursor":{"seq":32,"stamp":"9ab82f42400adf34"},"last_error":{"at":"2026-12-29T15:29:58.062Z","message":"the receiver answered 503, and only a 2xx is a delivery","status":503},"retry":{"since":"2026-12-29T15:29:56.86Z","failures":2,"at":"2026-12-29T15:30:00.004Z"},"lease":{"holder":"example","until":"2026-12-29T15:30:06.004Z"}}');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'deletion', X'00000000000000013793cc80e25b9381636c6f73696e67', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'erasures', X'0000000000000001183621bd05a85f5e73686f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'erasures', X'0000000000000001cde27099329fbf036f75746c65742e6575', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'erasures', X'0000000000000001fa132c0b35735eb664726f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'holds', X'00000000000000010be618bb806f27d373686f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'holds', X'00000000000000017ef243b6eed1735b64726f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'holds', X'00000000000000018596df7d30163c616f75746c65742e6575', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'index', '', X'a106a101f5');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'indexes', X'000000000000000134b55fc0a3d4fd6964726f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'indexes', X'00000000000000014161b0a6537ebb286f75746c65742e6575', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'indexes', X'0000000000000001a435060327d2a42773686f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'mirror', X'000000000000000179de2ed2018b84e86f75746c65742e6575', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'mirror', X'00000000000000017e0f53ededffcab364726f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'mirror', X'0000000000000001ac2f9d434027d13e73686f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'retention', X'00000000000000014f092a31df0a8a1773686f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'retention', X'0000000000000001790ffcfe6c3cee8664726f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'retention', X'0000000000000001b3b4d0fdd20c86146f75746c65742e6575', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'seeded', 'erasures 3', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'seeded', 'holds 3', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'seeded', 'indexes 3', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'webhooks', X'000000000000000161e418141cc731e973686f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'webhooks', X'0000000000000001680f98d90f53f14364726f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'webhooks', X'000000000000000191258da1e5734df864726f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'webhooks', X'0000000000000001c8842b44325e5aad73686f70', '');
INSERT INTO {namespace}_documents VALUES ('@agenda', 'webhooks', X'0000000000000001f892f66e0e5a984b6f75746c65742e6575', '');
INSERT INTO {namespace}_documents VALUES ('@d90ee9ccf6bea1d2942a7b2131933819', 'index', '', X'a106a101f5');
INSERT INTO {namespace}_documents VALUES ('@d90ee9ccf6bea1d2942a7b2131933819', 'webhook', '5d0c8e6f1b7a4c2e9f3a6b10', '{"id":"5d0c8e6f1b7a4c2e9f3a6b10","url":"http://127.0.0.1:9/batches","types":["stock.*"],"batch":10,"secrets":[{"key":"ZXhhbXBsZSwgbm90IGEgc2VjcmV0IDUuLi4uLi4uLi4="}],"created_at":"2026-12-29T15:30:00Z","created_by":{"id":"c1d9b1b078fc","name":""},"ties":{"maker":{"key_id":"c1d9b1b078fc","stored":true},"url":{"key_id":"08342836226c","in_file_at":"2026-12-29T15:30:00Z"}},"revision":2,"cursor":{"seq":0,"stamp":"0000000000000000"},"batch_end":5,"batch_bytes":65536,"type_changes":1}');
INSERT INTO {namespace}_documents VALUES ('@keys', 'index', '', X'a106a101f5');
INSERT INTO {namespace}_documents VALUES ('@keys', 'key', 'drop/231f6bb406c0', '{"created":"2026-12-29T15:30:00Z","public_sha256":"231f6bb406c00ee95d3f0520be58385d98f4800fbcaf9c1d18cfd9f7a9888bce"}');
INSERT INTO {namespace}_documents VALUES ('@keys', 'key', 'drop/c1d9b1b078fc', '{"sha256":"c1d9b1b078fc38049b09df3f752bf6162b0ee9a823f0c421ef281b1a0bab553b","created":"2026-12-29T15:30:00Z"}');
INSERT INTO {namespace}_documents VALUES ('@keys', 'key', 'shop/191dd02ebc3c', '{"sha256":"191dd02ebc3cb6bfe7d894d9f024ba07a9e97408350a219f6cbb591c6adeebbb","name":"viewer","read_only":true,"created":"2026-12-29T15:29:52Z"}');
INSERT INTO {namespace}_documents VALUES ('@keys', 'key', 'shop/ff777a61618f', '{"sha256":"ff777a61618f6a46bb355cd4c943414146c75a94334f3678ce6fa1a61c13b2af","name":"till","created":"2026-12-29T15:29:52Z"}');
INSERT INTO {namespace}_documents VALUES ('@keys', 'restorable', '@6f9a48800d2f3095e8a310a4317e009a', X'6161316233303732646136620a');
INSERT INTO {namespace}_documents VALUES ('@keys', 'revision', '', '4OVSC7CEPM2NXBZ7R5EB6VCGFL');
INSERT INTO {namespace}_documents VALUES ('closing', 'agenda', '', X'a30181a3016864656c6574696f6e0201031b3793cc80e25b9381026864656c6574696e67031bd1dacc34308d2867');
INSERT INTO {namespace}_documents VALUES ('closing', 'index', '', X'a106a201f504a1011a001e7e3d');
INSERT INTO {namespace}_documents VALUES ('closing', 'm', X'6d7567000000000000000001', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'activity', '_', X'a3011a001e7e3b02040304');
INSERT INTO {namespace}_documents VALUES ('drop', 'agenda', '', X'a20186a30165686f6c64730201031b7ef243b6eed1735ba30169726574656e74696f6e0201031b790ffcfe6c3cee86a301666d6972726f720201031b7e0f53ededffcab3a30167696e64657865730201031b34b55fc0a3d4fd69a3016865726173757265730201031bfa132c0b35735eb6a30168776562686f6f6b730201031b680f98d90f53f143031bd149f34588d4d75f');
INSERT INTO {namespace}_documents VALUES ('drop', 'awaited', 'chair', '{"sku":"chair","by":["ticket"]}');
INSERT INTO {namespace}_documents VALUES ('drop', 'claim', X'626465736b003030303030303030303030303139', '"s/zpCyqgXsCk7+8gvC/idQ=="');
INSERT INTO {namespace}_documents VALUES ('drop', 'claim', X'7773656174003031003030303030303030303030303233', '"wPcAHHFg4atVCwBsbFhF1Y6t6ZKsNA=="');
INSERT INTO {namespace}_documents VALUES ('drop', 'claim', X'777469636b6574003031003030303030303030303030303239323535393134663435646264396131653030303030303030303030303264', '"P+xxdbP3SM37iU7EQiBrnA=="');
INSERT INTO {namespace}_documents VALUES ('drop', 'claim', X'777469636b6574003031003030303030303030303030303239323963623837666530386635643437333030303030303030303030303262', '"w2RG/kPz9zbass1hGDoE2g=="');
INSERT INTO {namespace}_documents VALUES ('drop', 'claim', X'777469636b6574003031003030303030303030303030303239396137326130313836613061343331343030303030303030303030303239', '"gaBjYmTZQVeZJQEdEHhYow=="');
INSERT INTO {namespace}_documents VALUES ('drop', 'claim', X'777469636b6574003031003030303030303030303030303239623564346634323762613430316633393030303030303030303030303263', '"UkqZGqGWAMlHg2+XYvkvNA=="');
INSERT INTO {namespace}_documents VALUES ('drop', 'claim', X'777469636b6574003031003030303030303030303030303239636162343831383666316337643566383030303030303030303030303261', '"nb3iQjQ3xExJ0NYZ2slIuw=="');
INSERT INTO {namespace}_documents VALUES ('drop', 'claim', X'777469636b6574003031003030303030303030303030303239666633613262343764613861303832363030303030303030303030303265', '"gebb1ZRRQX6YfpR1tKJYJw=="');
INSERT INTO {namespace}_documents VALUES ('drop', 'components', 'ticket', '{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}');
INSERT INTO {namespace}_documents VALUES ('drop', 'erasure', 'guest-7', '{"customer_id":"guest-7","before":52}');
INSERT INTO {namespace}_documents VALUES ('drop', 'f', X'67756573742d37000000000000000009', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'041bf99942236b167ac3634730c23cfe000000000000000025', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'041bf99942236b167ac3634730c23cfe000000000000000026', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'143f32aaa596e03652c18012173784cb000000000000000009', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'143f32aaa596e03652c18012173784cb00000000000000000a', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'143f32aaa596e03652c18012173784cb00000000000000000b', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'143f32aaa596e03652c18012173784cb00000000000000000c', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'143f32aaa596e03652c18012173784cb00000000000000000d', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'143f32aaa596e03652c18012173784cb00000000000000000e', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'143f32aaa596e03652c18012173784cb00000000000000000f', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'4fd854833915b39c292030e7c6b7e39d000000000000000033', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'4fd854833915b39c292030e7c6b7e39d000000000000000034', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'6e2267ae2262877c865241b1f273ca13000000000000000018', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'6e2267ae2262877c865241b1f273ca1300000000000000001c', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'6e2267ae2262877c865241b1f273ca1300000000000000001e', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'b3fce90b2aa05ec0a4efef20bc2fe27500000000000000001a', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'c714dc748bb8aeaf7d196551ce295363000000000000000021', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'c714dc748bb8aeaf7d196551ce295363000000000000000024', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'cf4b6468df553b23746e16ad60a2f66e000000000000000030', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'cf4b6468df553b23746e16ad60a2f66e000000000000000031', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'ec4f55fdb61b9a4e11bc478468f894d2000000000000000012', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'h', X'ec4f55fdb61b9a4e11bc478468f894d2000000000000000014', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'index', '', X'a4031b000001a2c247a54d041b000001a2c25b77ac050d06a301f503a1020404a4011a001e7e3c020403020401');
INSERT INTO {namespace}_documents VALUES ('drop', 'k', X'636861697200000000000000002981a0636264d941579925011d107858a3', X'019dbde2423437c44c49d0d619dac948bb01c36446fe43f3f736dab2cd61183a04da01524a991aa19600c947836f9762f92f34013fec7175b3f748cdfb894ec442206b9c0181e6dbd59451417e987e9475b4a25827');
INSERT INTO {namespace}_documents VALUES ('drop', 'k', X'6465736b0000000000000000176e2267ae2262877c865241b1f273ca13', X'02b3fce90b2aa05ec0a4efef20bc2fe275');
INSERT INTO {namespace}_documents VALUES ('drop', 'k', X'6d7567000000000000000008143f32aaa596e03652c18012173784cb', X'27cf4b6468df553b23746e16ad60a2f66e034fd854833915b39c292030e7c6b7e39d');
INSERT INTO {namespace}_documents VALUES ('drop', 'k', X'70656e000000000000000011ec4f55fdb61b9a4e11bc478468f894d2', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'k', X'73656174000000000000000020c714dc748bb8aeaf7d196551ce295363', X'02041bf99942236b167ac3634730c23cfe01c0f7001c7160e1ab550b006c6c5845d5');
INSERT INTO {namespace}_documents VALUES ('drop', 'k', X'7469636b657400000000000000002981a0636264d941579925011d107858a3', X'019dbde2423437c44c49d0d619dac948bb01c36446fe43f3f736dab2cd61183a04da01524a991aa19600c947836f9762f92f34013fec7175b3f748cdfb894ec442206b9c0181e6dbd59451417e987e9475b4a25827');
INSERT INTO {namespace}_documents VALUES ('drop', 'line', 'seat', '{"sku":"seat","sizes":[{"quantity":1,"orders":1}],"sections":"IoAC","latest":1798557030030}');
INSERT INTO {namespace}_documents VALUES ('drop', 'line', 'ticket', '{"sku":"ticket","sizes":[{"quantity":1,"orders":6}],"draws":[{"number":41,"secret":"4TZR6C63L67UYNFQJOALF7TWWP","orders":6}],"sections":"KaUCAKkCAJoDALUDAMoDAP8D"}');
INSERT INTO {namespace}_documents VALUES ('drop', 'listing', '', '{"older":0,"unlisted":0}');
INSERT INTO {namespace}_documents VALUES ('drop', 'm', X'6368616972000000000000000027', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'm', X'6465736b00000000000000001b', X'02');
INSERT INTO {namespace}_documents VALUES ('drop', 'm', X'6d7567000000000000000001', X'010202080122');
INSERT INTO {namespace}_documents VALUES ('drop', 'm', X'70656e000000000000000010', X'030101');
INSERT INTO {namespace}_documents VALUES ('drop', 'm', X'7365617400000000000000001f', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'moved', X'6465736b0064656661756c7400000001a2c247ef98000000000000001b', X'1600');
INSERT INTO {namespace}_documents VALUES ('drop', 'moved', X'6465736b0064656661756c7400000001a2c247f381000000000000001d', X'1602');
INSERT INTO {namespace}_documents VALUES ('drop', 'moved', X'6d75670064656661756c7400000001a2c24799920000000000000002', X'0100');
INSERT INTO {namespace}_documents VALUES ('drop', 'moved', X'6d75670064656661756c7400000001a2c2479d7b0000000000000004', X'0103');
INSERT INTO {namespace}_documents VALUES ('drop', 'moved', X'6d75670064656661756c7400000001a2c247a1640000000000000006', X'0105');
INSERT INTO {namespace}_documents VALUES ('drop', 'moved', X'6d75670064656661756c7400000001a2c247bcc3000000000000000e', X'0122');
INSERT INTO {namespace}_documents VALUES ('drop', 'moved', X'6d75670064656661756c7400000001a2c25b73c30000000000000031', X'011e');
INSERT INTO {namespace}_documents VALUES ('drop', 'moved', X'70656e0064656661756c7400000001a2c247d4390000000000000014', X'1000');
INSERT INTO {namespace}_documents VALUES ('drop', 'p', X'7061792d6c617465000000000000000008143f32aaa596e03652c18012173784cb', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'review', '01a2c2755880ticket', '{"sku":"ticket","at":"2026-12-29T15:40:00Z"}');
INSERT INTO {namespace}_documents VALUES ('drop', 's', X'63616e63656c6c65640000000000000000324fd854833915b39c292030e7c6b7e39d', '');
INSERT INTO {namespace}_documents VALUES ('drop', 's', X'65787069726564000000000000000020c714dc748bb8aeaf7d196551ce295363', '');
INSERT INTO {namespace}_documents VALUES ('drop', 's', X'70616964000000000000000008143f32aaa596e03652c18012173784cb', '');
INSERT INTO {namespace}_documents VALUES ('drop', 's', X'706169640000000000000000176e2267ae2262877c865241b1f273ca13', '');
INSERT INTO {namespace}_documents VALUES ('drop', 's', X'70616964000000000000000019b3fce90b2aa05ec0a4efef20bc2fe275', '');
INSERT INTO {namespace}_documents VALUES ('drop', 's', X'70616964000000000000000022041bf99942236b167ac3634730c23cfe', '');
INSERT INTO {namespace}_documents VALUES ('drop', 's', X'73686970706564000000000000000011ec4f55fdb61b9a4e11bc478468f894d2', '');
INSERT INTO {namespace}_documents VALUES ('drop', 's', X'7368697070656400000000000000002fcf4b6468df553b23746e16ad60a2f66e', '');
INSERT INTO {namespace}_documents VALUES ('drop', 'sweep', '', X'a20110021b000008ce655ed940');
INSERT INTO {namespace}_documents VALUES ('drop', 'voided', X'6d75670064656661756c7400000001a2c247bcc3000000000000000f', X'04');
INSERT INTO {namespace}_documents VALUES ('outlet.eu', 'agenda', '', X'a20186a30165686f6c64730201031b8596df7d30163c61a30169726574656e74696f6e0201031bb3b4d0fdd20c8614a301666d6972726f720201031b79de2ed2018b84e8a30167696e64657865730201031b4161b0a6537ebb28a3016865726173757265730201031bcde27099329fbf03a30168776562686f6f6b730201031bf892f66e0e5a984b031b99047add2812e789');
INSERT INTO {namespace}_documents VALUES ('outlet.eu', 'h', X'0a1b68e1070c3bcbf6f7d6e9aa3fe460000000000000000009', '');
INSERT INTO {namespace}_documents VALUES ('outlet.eu', 'index', '', X'a40107031b000001a2c26c1550041b000001a2c26c155006a501f5020703a1020104a3011a001e7e3d02010301051b000001a2c26c1550');
INSERT INTO {namespace}_documents VALUES ('outlet.eu', 'k', X'6d75670000000000000000080a1b68e1070c3bcbf6f7d6e9aa3fe460', '');
INSERT INTO {namespace}_documents VALUES ('outlet.eu', 'level', X'727567006465706f74', '{"sku":"rug","location":"depot","on_hand":7,"reserved":3,"since":2,"trimmed_on_hand":7,"trimmed_reserved":3,"moved":-1,"counted_at":"2026-12-29T15:29:45.831Z"}');
INSERT INTO {namespace}_documents VALUES ('outlet.eu', 'locations', '', '[{"id":"default","priority":0,"sells":true},{"id":"depot","priority":1,"sells":true,"levels":1}]');
INSERT INTO {namespace}_documents VALUES ('outlet.eu', 's', X'706169640000000000000000080a1b68e1070c3bcbf6f7d6e9aa3fe460', '');
INSERT INTO {namespace}_documents VALUES ('returning', 'agenda', '', X'a20269726573746f72696e67031b365fae58d183e603');
INSERT INTO {namespace}_documents VALUES ('returning', 'index', '', X'a2010306a301f503a1020104a3011a001e7e3d02010301');
INSERT INTO {namespace}_documents VALUES ('returning', 'listing', '', '{"older":0,"unlisted":0}');
INSERT INTO {namespace}_documents VALUES ('shop', 'agenda', '', X'a20186a30165686f6c64730201031b0be618bb806f27d3a30169726574656e74696f6e0201031b4f092a31df0a8a17a301666d6972726f720201031bac2f9d434027d13ea30167696e64657865730201031ba435060327d2a427a3016865726173757265730201031b183621bd05a85f5ea30168776562686f6f6b730201031bc8842b44325e5aad031bf67019965ed31c1a');
INSERT INTO {namespace}_documents VALUES ('shop', 'components', 'set', '{"sku":"set","components":[{"sku":"lamp","quantity":1},{"sku":"mug","quantity":2}]}');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'077eb270d18b79aa60e9be46590685d100000000000000001e', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'0ba8f90900dd6935660d4f5229772a9200000000000000001c', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'11425053c5d8e2c333805a3b4758051f000000000000000019', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'11425053c5d8e2c333805a3b4758051f00000000000000001a', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'44b60c9aa894acfe3ed76ed0b0875bd700000000000000000d', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'44b60c9aa894acfe3ed76ed0b0875bd700000000000000000e', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'44b60c9aa894acfe3ed76ed0b0875bd700000000000000000f', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'44b60c9aa894acfe3ed76ed0b0875bd7000000000000000010', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'44b60c9aa894acfe3ed76ed0b0875bd7000000000000000011', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'44b60c9aa894acfe3ed76ed0b0875bd7000000000000000012', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'571e736f5124c91ca16d73041803f676000000000000000014', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'571e736f5124c91ca16d73041803f676000000000000000015', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'571e736f5124c91ca16d73041803f676000000000000000016', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'571e736f5124c91ca16d73041803f676000000000000000017', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'6d4cb9e4a00e7b772392526b1aa25613000000000000000020', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'h', X'729afce6ae0ee63ff49f2226478213e0000000000000000022', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'index', '', X'a4031b000001a2c26c15d3041b000001a2c26c2428050906a301f503a20101020204a4011a001e7e3d020703040401');
INSERT INTO {namespace}_documents VALUES ('shop', 'k', X'6465736b00000000000000001b0ba8f90900dd6935660d4f5229772a92', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'k', X'6c616d7000000000000000000c44b60c9aa894acfe3ed76ed0b0875bd7', X'07571e736f5124c91ca16d73041803f6760511425053c5d8e2c333805a3b4758051f');
INSERT INTO {namespace}_documents VALUES ('shop', 'k', X'6d756700000000000000000c44b60c9aa894acfe3ed76ed0b0875bd7', X'11077eb270d18b79aa60e9be46590685d1026d4cb9e4a00e7b772392526b1aa2561302729afce6ae0ee63ff49f2226478213e0');
INSERT INTO {namespace}_documents VALUES ('shop', 'k', X'73657400000000000000000c44b60c9aa894acfe3ed76ed0b0875bd7', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'level', X'6465736b006e6f727468', '{"sku":"desk","location":"north","on_hand":1,"reserved":3,"since":4,"counted_at":"2026-12-29T15:29:53.058Z"}');
INSERT INTO {namespace}_documents VALUES ('shop', 'level', X'6c616d70006e6f727468', '{"sku":"lamp","location":"north","on_hand":0,"reserved":1,"since":1,"moved":-5,"counted_at":"2026-12-29T15:29:53.182Z"}');
INSERT INTO {namespace}_documents VALUES ('shop', 'level', X'6c616d7000736f757468', '{"sku":"lamp","location":"south","on_hand":16,"reserved":2,"since":2,"moved":-4,"counted_at":"2026-12-29T15:29:53.046Z"}');
INSERT INTO {namespace}_documents VALUES ('shop', 'level', X'6c616d700073746f7265', '{"sku":"lamp","location":"store","on_hand":5,"reserved":0,"since":10,"moved":5}');
INSERT INTO {namespace}_documents VALUES ('shop', 'level', X'6d75670064656661756c74', '{"sku":"mug","location":"default","on_hand":37,"reserved":3,"unpaid":1,"since":3,"moved":-3,"counted_at":"2026-12-29T15:29:53.051Z"}');
INSERT INTO {namespace}_documents VALUES ('shop', 'level', X'6d75670073746f7265', '{"sku":"mug","location":"store","on_hand":2,"reserved":0,"since":17,"moved":2}');
INSERT INTO {namespace}_documents VALUES ('shop', 'listing', '', '{"older":34,"unlisted":32}');
INSERT INTO {namespace}_documents VALUES ('shop', 'locations', '', '[{"id":"default","priority":0,"sells":true},{"id":"store","priority":0,"sells":false,"levels":2},{"id":"north","priority":1,"sells":true,"levels":2},{"id":"south","priority":2,"sells":true,"levels":1}]');
INSERT INTO {namespace}_documents VALUES ('shop', 'm', X'6465736b000000000000000004', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'm', X'676f6e65000000000000000006', X'010101');
INSERT INTO {namespace}_documents VALUES ('shop', 'm', X'6c616d70000000000000000001', X'0108050205');
INSERT INTO {namespace}_documents VALUES ('shop', 'm', X'6d7567000000000000000003', X'080402');
INSERT INTO {namespace}_documents VALUES ('shop', 'moved', X'6c616d70006e6f72746800000001a2c26c15e7000000000000000f', X'0100');
INSERT INTO {namespace}_documents VALUES ('shop', 'moved', X'6c616d70006e6f72746800000001a2c26c16120000000000000016', X'0103');
INSERT INTO {namespace}_documents VALUES ('shop', 'moved', X'6c616d70006e6f72746800000001a2c26c1632000000000000001a', X'0107');
INSERT INTO {namespace}_documents VALUES ('shop', 'moved', X'6c616d7000736f75746800000001a2c26c15c7000000000000000a', X'0200');
INSERT INTO {namespace}_documents VALUES ('shop', 'moved', X'6c616d700073746f726500000001a2c26c15c7000000000000000a', X'0a00');
INSERT INTO {namespace}_documents VALUES ('shop', 'moved', X'6c616d700073746f726500000001a2c26c15f30000000000000011', X'0a08');
INSERT INTO {namespace}_documents VALUES ('shop', 'moved', X'6d75670064656661756c7400000001a2c26c15cd000000000000000b', X'0300');
INSERT INTO {namespace}_documents VALUES ('shop', 'moved', X'6d75670064656661756c7400000001a2c26c15e7000000000000000f', X'0301');
INSERT INTO {namespace}_documents VALUES ('shop', 'moved', X'6d75670073746f726500000001a2c26c15f30000000000000011', X'1100');
INSERT INTO {namespace}_documents VALUES ('shop', 'p', X'7061792d3100000000000000000c44b60c9aa894acfe3ed76ed0b0875bd7', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'p', X'7061792d32000000000000000013571e736f5124c91ca16d73041803f676', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'p', X'7061792d3300000000000000001b0ba8f90900dd6935660d4f5229772a92', '');
INSERT INTO {namespace}_documents VALUES ('shop', 's', X'63616e63656c6c656400000000000000001d077eb270d18b79aa60e9be46590685d1', '');
INSERT INTO {namespace}_documents VALUES ('shop', 's', X'636f6d706c65746564000000000000000013571e736f5124c91ca16d73041803f676', '');
INSERT INTO {namespace}_documents VALUES ('shop', 's', X'6578706972656400000000000000001f6d4cb9e4a00e7b772392526b1aa25613', '');
INSERT INTO {namespace}_documents VALUES ('shop', 's', X'7061696400000000000000000c44b60c9aa894acfe3ed76ed0b0875bd7', '');
INSERT INTO {namespace}_documents VALUES ('shop', 's', X'7061696400000000000000001b0ba8f90900dd6935660d4f5229772a92', '');
INSERT INTO {namespace}_documents VALUES ('shop', 's', X'7368697070656400000000000000001811425053c5d8e2c333805a3b4758051f', '');
INSERT INTO {namespace}_documents VALUES ('shop', 'sweep', '', X'a2010b021b000008ce656c94e0');
CREATE TABLE `{namespace}_events` (
  `tenant` varbinary(64) NOT NULL,
  `seq` bigint unsigned NOT NULL,
  `stamp` bigint unsigned NOT NULL COMMENT 'shared by the events of one commit',
  `type` varchar(48) COLLATE utf8mb4_bin NOT NULL,
  `at` datetime(3) NOT NULL,
  `reason` varchar(1024) COLLATE utf8mb4_bin NOT NULL DEFAULT '',
  `stock` mediumtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON',
  `order_id` binary(16) DEFAULT NULL,
  `order_version` bigint NOT NULL,
  `customer_id` varbinary(128) NOT NULL,
  `external_ref` varbinary(128) NOT NULL DEFAULT '',
  `more` mediumtext COLLATE utf8mb4_bin COMMENT 'JSON: the fields that have no column',
  PRIMARY KEY (`tenant`,`seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_events VALUES ('closing', '1', '231686950295170230', 'stock.set', '2026-12-29 15:29:53.008', '', '[{"sku":"mug","on_hand_delta":1,"reserved_delta":0}]', NULL, '0', '', '', '{"actor_id":"aa1b3072da6b"}');
INSERT INTO {namespace}_events VALUES ('drop', '1', '1063381509835886912', 'stock.set', '2026-12-29 14:50:01.001', '', '[{"sku":"mug","on_hand_delta":3,"reserved_delta":0}]', NULL, '0', '', '', X'7b227465726d73223a7b226c696d69745f7065725f637573746f6d6572223a352c226e616d65223a224d75672c20e88cb6222c226c6f775f73746f636b5f6174223a317d7d');
INSERT INTO {namespace}_events VALUES ('drop', '2', '14688972045369119360', 'stock.adjusted', '2026-12-29 14:50:02.002', '', '[{"sku":"mug","on_hand_delta":-2,"reserved_delta":0}]', NULL, '0', '', '', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '3', '14688972045369119360', 'stock.low', '2026-12-29 14:50:02.002', '', '[]', NULL, '0', '', '', '{"sku":"mug","was":"in_stock"}');
INSERT INTO {namespace}_events VALUES ('drop', '4', '9867818507192800192', 'stock.adjusted', '2026-12-29 14:50:03.003', '', '[{"sku":"mug","on_hand_delta":-1,"reserved_delta":0}]', NULL, '0', '', '', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '5', '9867818507192800192', 'stock.sold_out', '2026-12-29 14:50:03.003', '', '[]', NULL, '0', '', '', '{"sku":"mug","was":"low"}');
INSERT INTO {namespace}_events VALUES ('drop', '6', '5046664969016481024', 'stock.adjusted', '2026-12-29 14:50:04.004', '', '[{"sku":"mug","on_hand_delta":20,"reserved_delta":0}]', NULL, '0', '', '', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '7', '5046664969016481024', 'stock.in_stock', '2026-12-29 14:50:04.004', '', '[]', NULL, '0', '', '', '{"sku":"mug","was":"sold_out"}');
INSERT INTO {namespace}_events VALUES ('drop', '8', '225511430840161856', 'order.created', '2026-12-29 14:50:05.005', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":2}]', X'143f32aaa596e03652c18012173784cb', '1', 'guest-7', 'cart', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '9', '13851101966373394304', 'order.amended', '2026-12-29 14:50:06.006', '', '[]', X'143f32aaa596e03652c18012173784cb', '2', 'ann', 'cart', '{"edit":{"from":{"customer_id":"guest-7"},"to":{"customer_id":"ann"}}}');
INSERT INTO {namespace}_events VALUES ('drop', '10', '9029948428197075136', 'order.paying', '2026-12-29 14:50:07.007', '', '[]', X'143f32aaa596e03652c18012173784cb', '3', 'ann', 'cart', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '11', '4208794890020755968', 'order.amended', '2026-12-29 14:50:08.008', '', '[]', X'143f32aaa596e03652c18012173784cb', '4', 'ann', 'cart', '{"edit":{"from":{},"to":{"charges":[{"name":"shipping","amount":490},{"name":"discount","amount":-90}]}}}');
INSERT INTO {namespace}_events VALUES ('drop', '12', '17834385425553988416', 'order.paid', '2026-12-29 14:50:09.009', '', '[]', X'143f32aaa596e03652c18012173784cb', '5', 'ann', 'cart', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '13', '13013231887377669248', 'order.payment_set', '2026-12-29 14:50:10.010', '', '[]', X'143f32aaa596e03652c18012173784cb', '6', 'ann', 'cart', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '14', '8192078349201350080', 'order.shipped', '2026-12-29 14:50:11.011', '', '[{"sku":"mug","on_hand_delta":-2,"reserved_delta":-2}]', X'143f32aaa596e03652c18012173784cb', '7', 'ann', 'cart', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '15', '3370924811025030912', 'order.shipment_voided', '2026-12-29 14:50:12.012', 'never left', '[{"sku":"mug","on_hand_delta":2,"reserved_delta":2}]', X'143f32aaa596e03652c18012173784cb', '8', 'ann', 'cart', '{"as_of":"2026-12-29T14:50:11.011Z"}');
INSERT INTO {namespace}_events VALUES ('drop', '16', '16996515346558263360', 'stock.set', '2026-12-29 14:50:13.013', '', '[{"sku":"pen","on_hand_delta":2,"reserved_delta":0}]', NULL, '0', '', '', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '17', '12175361808381944192', 'order.created', '2026-12-29 14:50:14.014', '', '[{"sku":"pen","on_hand_delta":0,"reserved_delta":2}]', X'ec4f55fdb61b9a4e11bc478468f894d2', '1', 'bob', 'pens', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '18', '7354208270205625024', 'order.paid', '2026-12-29 14:50:15.015', '', '[]', X'ec4f55fdb61b9a4e11bc478468f894d2', '2', 'bob', 'pens', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '19', '2533054732029305856', 'stock.set', '2026-12-29 14:50:16.016', '', '[{"sku":"pen","on_hand_delta":-1,"reserved_delta":0}]', NULL, '0', '', '', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '20', '16158645267562538304', 'order.shipped', '2026-12-29 14:50:17.017', '', '[{"sku":"pen","on_hand_delta":-1,"reserved_delta":-2,"lacking":1}]', X'ec4f55fdb61b9a4e11bc478468f894d2', '3', 'bob', 'pens', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '21', '11337491729386219136', 'stock.set', '2026-12-29 14:50:18.018', '', '[{"sku":"pen","on_hand_delta":4,"reserved_delta":0}]', NULL, '0', '', '', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '22', '6516338191209899968', 'stock.set', '2026-12-29 14:50:19.019', '', '[{"sku":"desk","on_hand_delta":0,"reserved_delta":0}]', NULL, '0', '', '', '{"terms":{"backorder_limit":9}}');
INSERT INTO {namespace}_events VALUES ('drop', '23', '1695184653033580800', 'order.created', '2026-12-29 14:50:20.020', '', '[{"sku":"desk","on_hand_delta":0,"reserved_delta":3}]', X'6e2267ae2262877c865241b1f273ca13', '1', 'bob', 'filled', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '24', '15320775188566813248', 'order.paid', '2026-12-29 14:50:21.021', '', '[]', X'6e2267ae2262877c865241b1f273ca13', '2', 'bob', 'filled', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '25', '10499621650390494080', 'order.created', '2026-12-29 14:50:22.022', '', '[{"sku":"desk","on_hand_delta":0,"reserved_delta":2}]', X'b3fce90b2aa05ec0a4efef20bc2fe275', '1', 'bob', 'owed', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '26', '5678468112214174912', 'order.paid', '2026-12-29 14:50:23.023', '', '[]', X'b3fce90b2aa05ec0a4efef20bc2fe275', '2', 'bob', 'owed', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '27', '857314574037855744', 'stock.adjusted', '2026-12-29 14:50:24.024', '', '[{"sku":"desk","on_hand_delta":1,"reserved_delta":0}]', NULL, '0', '', '', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '28', '2125693936456469704', 'order.partly_filled', '2026-12-29 14:50:24.024', '', '[]', X'6e2267ae2262877c865241b1f273ca13', '3', 'bob', 'filled', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '29', '14482905109571088192', 'stock.adjusted', '2026-12-29 14:50:25.025', '', '[{"sku":"desk","on_hand_delta":2,"reserved_delta":0}]', NULL, '0', '', '', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '30', '6603693111184221176', 'order.backorder_filled', '2026-12-29 14:50:25.025', '', '[]', X'6e2267ae2262877c865241b1f273ca13', '4', 'bob', 'filled', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '31', '7334100518808785024', 'stock.set', '2026-12-29 15:10:26.026', '', '[{"sku":"seat","on_hand_delta":1,"reserved_delta":0}]', NULL, '0', '', '', '{"terms":{"waiting_limit":9}}');
INSERT INTO {namespace}_events VALUES ('drop', '32', '2512946980632465856', 'order.created', '2026-12-29 15:10:27.027', '', '[{"sku":"seat","on_hand_delta":0,"reserved_delta":1}]', X'c714dc748bb8aeaf7d196551ce295363', '1', 'cy', 'lapsed', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '33', '16138537516165698304', 'order.paying', '2026-12-29 15:10:28.028', '', '[]', X'c714dc748bb8aeaf7d196551ce295363', '2', 'cy', 'lapsed', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '34', '11317383977989379136', 'order.waiting', '2026-12-29 15:10:29.029', '', '[]', X'041bf99942236b167ac3634730c23cfe', '1', 'first', 'first', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '35', '6496230439813059968', 'order.waiting', '2026-12-29 15:10:30.030', '', '[]', X'c0f7001c7160e1ab550b006c6c5845d5', '1', 'second', 'second', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '36', '1558694349007441600', 'order.expired', '2026-12-29 15:11:31.031', '', '[{"sku":"seat","on_hand_delta":0,"reserved_delta":-1}]', X'c714dc748bb8aeaf7d196551ce295363', '3', 'cy', 'lapsed', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '37', '10129631964136752920', 'order.created', '2026-12-29 15:11:31.031', '', '[{"sku":"seat","on_hand_delta":0,"reserved_delta":1}]', X'041bf99942236b167ac3634730c23cfe', '2', 'first', 'first', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '38', '15184284884540674048', 'order.paid', '2026-12-29 15:11:32.032', '', '[]', X'041bf99942236b167ac3634730c23cfe', '3', 'first', 'first', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '39', '10363131346364354880', 'stock.set', '2026-12-29 15:11:33.033', '', '[{"sku":"chair","on_hand_delta":3,"reserved_delta":0}]', NULL, '0', '', '', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '40', '5541977808188035712', 'stock.set', '2026-12-29 15:11:34.034', '', '[{"sku":"ticket","on_hand_delta":0,"reserved_delta":0}]', NULL, '0', '', '', '{"terms":{"tracked":false,"components":[{"sku":"chair","quantity":1}],"sale_starts_at":"2026-12-29T15:40:00Z","waiting_limit":9}}');
INSERT INTO {namespace}_events VALUES ('drop', '41', '720824270011716544', 'order.waiting', '2026-12-29 15:11:35.035', '', '[]', X'81a0636264d941579925011d107858a3', '1', 'entrant 1', 'entrant 1', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '42', '14346414805544948992', 'order.waiting', '2026-12-29 15:11:36.036', '', '[]', X'9dbde2423437c44c49d0d619dac948bb', '1', 'entrant 2', 'entrant 2', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '43', '9525261267368629824', 'order.waiting', '2026-12-29 15:11:37.037', '', '[]', X'c36446fe43f3f736dab2cd61183a04da', '1', 'entrant 3', 'entrant 3', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '44', '4704107729192310656', 'order.waiting', '2026-12-29 15:11:38.038', '', '[]', X'524a991aa19600c947836f9762f92f34', '1', 'entrant 4', 'entrant 4', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '45', '18329698264725543104', 'order.waiting', '2026-12-29 15:11:39.039', '', '[]', X'3fec7175b3f748cdfb894ec442206b9c', '1', 'entrant 5', 'entrant 5', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '46', '13508544726549223936', 'order.waiting', '2026-12-29 15:11:40.040', '', '[]', X'81e6dbd59451417e987e9475b4a25827', '1', 'entrant 6', 'entrant 6', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '47', '8687391188372904768', 'order.created', '2026-12-29 15:11:41.041', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":1}]', X'cf4b6468df553b23746e16ad60a2f66e', '1', 'guest-7', 'older', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '48', '3866237650196585600', 'order.paid', '2026-12-29 15:11:42.042', '', '[]', X'cf4b6468df553b23746e16ad60a2f66e', '2', 'guest-7', 'older', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '49', '17491828185729818048', 'order.shipped', '2026-12-29 15:11:43.043', '', '[{"sku":"mug","on_hand_delta":-1,"reserved_delta":-1}]', X'cf4b6468df553b23746e16ad60a2f66e', '3', 'guest-7', 'older', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '50', '12670674647553498880', 'order.created', '2026-12-29 15:11:44.044', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":1}]', X'4fd854833915b39c292030e7c6b7e39d', '1', 'erased', 'newer', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '51', '7849521109377179712', 'order.cancelled', '2026-12-29 15:11:45.045', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":-1}]', X'4fd854833915b39c292030e7c6b7e39d', '2', 'erased', 'newer', NULL);
INSERT INTO {namespace}_events VALUES ('drop', '52', '7011651030381454656', 'order.erased', '2026-12-29 15:11:49.049', '', '[]', X'4fd854833915b39c292030e7c6b7e39d', '3', 'erased', 'newer', NULL);
INSERT INTO {namespace}_events VALUES ('outlet.eu', '8', '6376479314894401249', 'order.created', '2026-12-29 15:29:52.976', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":1}]', X'0a1b68e1070c3bcbf6f7d6e9aa3fe460', '1', 'c2', 'new', '{"actor_id":"8d3c8f3135ed"}');
INSERT INTO {namespace}_events VALUES ('outlet.eu', '9', '1060045125296728544', 'order.paid', '2026-12-29 15:29:52.983', '', '[]', X'0a1b68e1070c3bcbf6f7d6e9aa3fe460', '2', 'c2', 'new', '{"actor_id":"8d3c8f3135ed"}');
INSERT INTO {namespace}_events VALUES ('returning', '1', '14971206031002769728', 'stock.set', '2026-12-29 15:29:01.001', '', '[{"sku":"mug","on_hand_delta":2,"reserved_delta":0}]', NULL, '0', '', '', NULL);
INSERT INTO {namespace}_events VALUES ('returning', '2', '10150052492826450560', 'order.created', '2026-12-29 15:29:02.002', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":1}]', X'2fb5078f29d5cb344c86678d9bd6ddbe', '1', 'c1', 'before', NULL);
INSERT INTO {namespace}_events VALUES ('returning', '3', '5328898954650131392', 'order.paid', '2026-12-29 15:29:03.003', '', '[]', X'2fb5078f29d5cb344c86678d9bd6ddbe', '2', 'c1', 'before', NULL);
INSERT INTO {namespace}_events VALUES ('shop', '1', '7985407300714891036', 'stock.set', '2026-12-29 15:29:53.039', 'first count', '[{"sku":"lamp","on_hand_delta":3,"reserved_delta":0,"location":"north"}]', NULL, '0', '', '', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '2', '69072030575677198', 'stock.set', '2026-12-29 15:29:53.046', '', '[{"sku":"lamp","on_hand_delta":20,"reserved_delta":0,"location":"south"}]', NULL, '0', '', '', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '3', '7625881752180631895', 'stock.set', '2026-12-29 15:29:53.052', '', '[{"sku":"mug","on_hand_delta":40,"reserved_delta":0}]', NULL, '0', '', '', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '4', '16913562148454617285', 'stock.set', '2026-12-29 15:29:53.058', '', '[{"sku":"desk","on_hand_delta":1,"reserved_delta":0,"location":"north"}]', NULL, '0', '', '', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '5', '13368414350519507570', 'stock.set', '2026-12-29 15:29:53.064', '', '[{"sku":"set","on_hand_delta":0,"reserved_delta":0}]', NULL, '0', '', '', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '6', '9297783661482215290', 'stock.set', '2026-12-29 15:29:53.070', '', '[{"sku":"gone","on_hand_delta":1,"reserved_delta":0}]', NULL, '0', '', '', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '7', '523920693489059578', 'stock.set', '2026-12-29 15:29:53.077', '', '[{"sku":"gone","on_hand_delta":2,"reserved_delta":0,"location":"south"}]', NULL, '0', '', '', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '8', '16296062119527482412', 'stock.level_removed', '2026-12-29 15:29:53.083', '', '[{"sku":"gone","on_hand_delta":-2,"reserved_delta":0,"location":"south"}]', NULL, '0', '', '', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '9', '427859762645543882', 'stock.removed', '2026-12-29 15:29:53.089', '', '[{"sku":"gone","on_hand_delta":-1,"reserved_delta":0}]', NULL, '0', '', '', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '10', '4703189655040149555', 'stock.transferred', '2026-12-29 15:29:53.095', 'display', '[{"sku":"lamp","on_hand_delta":-4,"reserved_delta":0,"location":"south"},{"sku":"lamp","on_hand_delta":4,"reserved_delta":0,"location":"store"}]', NULL, '0', '', '', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '11', '5297946950815062914', 'stock.adjusted', '2026-12-29 15:29:53.101', 'dropped', '[{"sku":"mug","on_hand_delta":-1,"reserved_delta":0}]', NULL, '0', '', '', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '12', '14349529551130257786', 'order.created', '2026-12-29 15:29:53.107', '', '[{"sku":"set","on_hand_delta":0,"reserved_delta":2},{"sku":"lamp","on_hand_delta":0,"reserved_delta":3,"location":"north"},{"sku":"lamp","on_hand_delta":0,"reserved_delta":1,"location":"south"},{"sku":"mug","on_hand_delta":0,"reserved_delta":4}]', X'44b60c9aa894acfe3ed76ed0b0875bd7', '1', 'c1', 'parcels', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '13', '2017519957451094696', 'order.amended', '2026-12-29 15:29:53.114', 'one more', '[{"sku":"lamp","on_hand_delta":0,"reserved_delta":1,"location":"south"}]', X'44b60c9aa894acfe3ed76ed0b0875bd7', '2', 'c1', 'parcels', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '14', '2237975687147577755', 'order.paid', '2026-12-29 15:29:53.120', '', '[]', X'44b60c9aa894acfe3ed76ed0b0875bd7', '3', 'c1', 'parcels', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '15', '761376797447992638', 'order.partly_shipped', '2026-12-29 15:29:53.127', '', '[{"sku":"set","on_hand_delta":0,"reserved_delta":-1},{"sku":"lamp","on_hand_delta":-2,"reserved_delta":-2,"location":"north"},{"sku":"mug","on_hand_delta":-2,"reserved_delta":-2}]', X'44b60c9aa894acfe3ed76ed0b0875bd7', '4', 'c1', 'parcels', '{"ref":"parcel-1","actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '16', '8744041921367232486', 'order.tracking_set', '2026-12-29 15:29:53.133', '', '[]', X'44b60c9aa894acfe3ed76ed0b0875bd7', '5', 'c1', 'parcels', '{"ref":"parcel-1","actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '17', '16023994447092331258', 'order.returned', '2026-12-29 15:29:53.139', 'unwanted', '[{"sku":"lamp","on_hand_delta":1,"reserved_delta":0,"location":"store"},{"sku":"mug","on_hand_delta":2,"reserved_delta":0,"location":"store"}]', X'44b60c9aa894acfe3ed76ed0b0875bd7', '6', 'c1', 'parcels', '{"ref":"return-1","actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '18', '16296999283241966905', 'order.returned', '2026-12-29 15:29:53.146', '', '[]', X'44b60c9aa894acfe3ed76ed0b0875bd7', '7', 'c1', 'parcels', '{"ref":"return-2","actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '19', '15410350628229548875', 'order.created', '2026-12-29 15:29:53.152', '', '[{"sku":"lamp","on_hand_delta":0,"reserved_delta":2,"location":"store"}]', X'571e736f5124c91ca16d73041803f676', '1', 'c2', 'pickup', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '20', '2488585313033566945', 'order.paying', '2026-12-29 15:29:53.158', '', '[]', X'571e736f5124c91ca16d73041803f676', '2', 'c2', 'pickup', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '21', '3299046878633245969', 'order.paid', '2026-12-29 15:29:53.164', '', '[]', X'571e736f5124c91ca16d73041803f676', '3', 'c2', 'pickup', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '22', '12032762552577305047', 'order.shipped', '2026-12-29 15:29:53.170', '', '[{"sku":"lamp","on_hand_delta":0,"reserved_delta":-2,"location":"store"},{"sku":"lamp","on_hand_delta":-1,"reserved_delta":0,"location":"north","lacking":1}]', X'571e736f5124c91ca16d73041803f676', '4', 'c2', 'pickup', '{"ref":"parcel-2","actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '23', '12501211068754444313', 'order.completed', '2026-12-29 15:29:53.177', '', '[]', X'571e736f5124c91ca16d73041803f676', '5', 'c2', 'pickup', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '24', '228703365400776328', 'order.created', '2026-12-29 15:29:53.189', '', '[{"sku":"lamp","on_hand_delta":0,"reserved_delta":1,"location":"south"}]', X'11425053c5d8e2c333805a3b4758051f', '1', 'c2', 'lacking', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '25', '10006068103518531109', 'order.paid', '2026-12-29 15:29:53.195', '', '[]', X'11425053c5d8e2c333805a3b4758051f', '2', 'c2', 'lacking', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '26', '16978443782842423028', 'order.shipped', '2026-12-29 15:29:53.202', '', '[{"sku":"lamp","on_hand_delta":0,"reserved_delta":-1,"location":"south"},{"sku":"lamp","on_hand_delta":0,"reserved_delta":0,"location":"north","lacking":1}]', X'11425053c5d8e2c333805a3b4758051f', '3', 'c2', 'lacking', '{"ref":"parcel-3","actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '27', '7554226489218063981', 'order.created', '2026-12-29 15:29:53.208', '', '[{"sku":"desk","on_hand_delta":0,"reserved_delta":3,"location":"north"}]', X'0ba8f90900dd6935660d4f5229772a92', '1', 'c3', 'backorder', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '28', '1729539303419170763', 'order.paid', '2026-12-29 15:29:53.214', '', '[]', X'0ba8f90900dd6935660d4f5229772a92', '2', 'c3', 'backorder', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '29', '10094181697796627031', 'order.created', '2026-12-29 15:29:53.220', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":1}]', X'077eb270d18b79aa60e9be46590685d1', '1', 'c3', 'cancelled', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '30', '2003770744995403584', 'order.cancelled', '2026-12-29 15:29:53.227', 'changed their mind', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":-1}]', X'077eb270d18b79aa60e9be46590685d1', '2', 'c3', 'cancelled', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '31', '3569780901136958609', 'order.created', '2026-12-29 15:29:53.233', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":1}]', X'6d4cb9e4a00e7b772392526b1aa25613', '1', 'c3', 'expired', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '32', '11148712839144464180', 'order.expired', '2026-12-29 15:29:54.404', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":-1}]', X'6d4cb9e4a00e7b772392526b1aa25613', '2', 'c3', 'expired', NULL);
INSERT INTO {namespace}_events VALUES ('shop', '33', '11851650084669501601', 'order.created', '2026-12-29 15:29:56.776', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":1}]', X'729afce6ae0ee63ff49f2226478213e0', '1', 'c4', 'held', '{"actor_id":"ff777a61618f","actor_name":"till"}');
INSERT INTO {namespace}_events VALUES ('shop', '34', '547538131012314042', 'order.extended', '2026-12-29 15:29:56.782', '', '[]', X'729afce6ae0ee63ff49f2226478213e0', '2', 'c4', 'held', '{"actor_id":"ff777a61618f","actor_name":"till"}');
CREATE TABLE `{namespace}_marks` (
  `name` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `is_set` tinyint(1) NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `{namespace}_migrations` (
  `id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `version_id` bigint NOT NULL,
  `is_applied` tinyint(1) NOT NULL,
  `tstamp` datetime DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
INSERT INTO {namespace}_migrations VALUES ('1', '1', '1', '2026-12-31 22:01:14');
INSERT INTO {namespace}_migrations VALUES ('2', '2', '1', '2026-12-31 22:01:14');
INSERT INTO {namespace}_migrations VALUES ('3', '3', '1', '2026-12-31 22:01:14');
CREATE TABLE `{namespace}_orders` (
  `tenant` varbinary(64) NOT NULL,
  `seq` bigint unsigned NOT NULL COMMENT 'the event that created the order',
  `id` binary(16) NOT NULL COMMENT 'the API shows LOWER(HEX(id))',
  `customer_id` varbinary(128) NOT NULL,
  `external_ref` varbinary(128) NOT NULL DEFAULT '',
  `status` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `version` bigint NOT NULL,
  `total` bigint NOT NULL,
  `currency` varchar(3) COLLATE utf8mb4_bin NOT NULL DEFAULT '',
  `order_lines` mediumtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON',
  `metadata` text COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON',
  `hold_seconds` int NOT NULL,
  `risk_level` tinyint NOT NULL DEFAULT '0',
  `created_at` datetime(3) NOT NULL,
  `updated_at` datetime(3) NOT NULL,
  `expires_at` datetime(3) DEFAULT NULL,
  `paid_at` datetime(3) DEFAULT NULL,
  `payment_ref` varbinary(128) NOT NULL DEFAULT '',
  `more` mediumtext COLLATE utf8mb4_bin COMMENT 'JSON: the fields that have no column',
  PRIMARY KEY (`tenant`,`seq`),
  UNIQUE KEY `by_id` (`tenant`,`id`),
  KEY `by_customer` (`tenant`,`customer_id`,`seq`),
  KEY `by_expiry` (`tenant`,`expires_at`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_orders VALUES ('drop', '8', X'143f32aaa596e03652c18012173784cb', 'ann', 'cart', 'paid', '8', '400', '', '[{"sku":"mug","quantity":2,"unit_price":0,"limit_since":1}]', '{}', '900', '0', '2026-12-29 14:50:05.005', '2026-12-29 14:50:12.012', NULL, '2026-12-29 14:50:09.009', 'pay-late', '{"shipments":[{"at":"2026-12-29T14:50:11.011Z","lines":[{"sku":"mug","quantity":2,"location":"default"}],"seq":14,"voided_at":"2026-12-29T14:50:12.012Z"}],"placed":"3ec9edc2c2eb47f4c8bbf798a3492df5ae9f291d6a6d47270a2e9d3938f1a51c","charges":[{"name":"shipping","amount":490},{"name":"discount","amount":-90}],"receipts":["QiPw/CMvyddsfNB0zEGPaEP2rG0UCFhtAAAIzmVMuKw="]}');
INSERT INTO {namespace}_orders VALUES ('drop', '17', X'ec4f55fdb61b9a4e11bc478468f894d2', 'bob', 'pens', 'shipped', '3', '0', '', '[{"sku":"pen","quantity":2,"unit_price":0}]', '{}', '900', '0', '2026-12-29 14:50:14.014', '2026-12-29 14:50:17.017', NULL, '2026-12-29 14:50:15.015', '', '{"shipments":[{"at":"2026-12-29T14:50:17.017Z","lines":[{"sku":"pen","quantity":2,"location":"default"}],"seq":20,"takings":[{"sku":"pen","location":"default","lacking":1,"overdrawn":1}]}]}');
INSERT INTO {namespace}_orders VALUES ('drop', '23', X'6e2267ae2262877c865241b1f273ca13', 'bob', 'filled', 'paid', '4', '0', '', '[{"sku":"desk","quantity":3,"unit_price":0}]', '{}', '900', '0', '2026-12-29 14:50:20.020', '2026-12-29 14:50:25.025', NULL, '2026-12-29 14:50:21.021', '', NULL);
INSERT INTO {namespace}_orders VALUES ('drop', '25', X'b3fce90b2aa05ec0a4efef20bc2fe275', 'bob', 'owed', 'paid', '2', '0', '', '[{"sku":"desk","quantity":2,"unit_price":0}]', '{}', '900', '0', '2026-12-29 14:50:22.022', '2026-12-29 14:50:23.023', NULL, '2026-12-29 14:50:23.023', '', '{"held":[{"sku":"desk","location":"default","quantity":2,"backordered":2}]}');
INSERT INTO {namespace}_orders VALUES ('drop', '32', X'c714dc748bb8aeaf7d196551ce295363', 'cy', 'lapsed', 'expired', '3', '0', '', '[{"sku":"seat","quantity":1,"unit_price":0}]', '{}', '10', '0', '2026-12-29 15:10:27.027', '2026-12-29 15:11:31.031', NULL, NULL, '', '{"billed":"6592c3fb3a032b37885ebbe3f4bd6644f756a08e0ad57fe16460c3c11c5a0d50"}');
INSERT INTO {namespace}_orders VALUES ('drop', '34', X'041bf99942236b167ac3634730c23cfe', 'first', 'first', 'paid', '3', '0', '', '[{"sku":"seat","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:10:29.029', '2026-12-29 15:11:32.032', NULL, '2026-12-29 15:11:32.032', '', '{"wait":{"token":"83a1ac38e34f23bd964339b69c2aaf4c","admitted":true}}');
INSERT INTO {namespace}_orders VALUES ('drop', '35', X'c0f7001c7160e1ab550b006c6c5845d5', 'second', 'second', 'waiting', '1', '0', '', '[{"sku":"seat","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:10:30.030', '2026-12-29 15:10:30.030', '2026-12-30 15:10:30.030', NULL, '', '{"wait":{"token":"4ba688c9e3b26c9a4ae0232681fbefb4"}}');
INSERT INTO {namespace}_orders VALUES ('drop', '41', X'81a0636264d941579925011d107858a3', 'entrant 1', 'entrant 1', 'waiting', '1', '0', '', '[{"sku":"ticket","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:35.035', '2026-12-29 15:11:35.035', '2026-12-30 15:11:35.035', NULL, '', '{"bundles":[{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}],"wait":{"token":"0b8509174d7aa985e86ad7663d941203","draw":41}}');
INSERT INTO {namespace}_orders VALUES ('drop', '42', X'9dbde2423437c44c49d0d619dac948bb', 'entrant 2', 'entrant 2', 'waiting', '1', '0', '', '[{"sku":"ticket","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:36.036', '2026-12-29 15:11:36.036', '2026-12-30 15:11:36.036', NULL, '', '{"bundles":[{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}],"wait":{"token":"5d4bc1daad9c2e73780b3853428410db","draw":41}}');
INSERT INTO {namespace}_orders VALUES ('drop', '43', X'c36446fe43f3f736dab2cd61183a04da', 'entrant 3', 'entrant 3', 'waiting', '1', '0', '', '[{"sku":"ticket","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:37.037', '2026-12-29 15:11:37.037', '2026-12-30 15:11:37.037', NULL, '', '{"bundles":[{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}],"wait":{"token":"4debf4133f8b8097e72c4f8f857302f9","draw":41}}');
INSERT INTO {namespace}_orders VALUES ('drop', '44', X'524a991aa19600c947836f9762f92f34', 'entrant 4', 'entrant 4', 'waiting', '1', '0', '', '[{"sku":"ticket","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:38.038', '2026-12-29 15:11:38.038', '2026-12-30 15:11:38.038', NULL, '', '{"bundles":[{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}],"wait":{"token":"e7ddb245f39a02ca3b20021f7c2fd8c8","draw":41}}');
INSERT INTO {namespace}_orders VALUES ('drop', '45', X'3fec7175b3f748cdfb894ec442206b9c', 'entrant 5', 'entrant 5', 'waiting', '1', '0', '', '[{"sku":"ticket","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:39.039', '2026-12-29 15:11:39.039', '2026-12-30 15:11:39.039', NULL, '', '{"bundles":[{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}],"wait":{"token":"e794f625f3cd0ff74f8ea71fba3ae1e0","draw":41}}');
INSERT INTO {namespace}_orders VALUES ('drop', '46', X'81e6dbd59451417e987e9475b4a25827', 'entrant 6', 'entrant 6', 'waiting', '1', '0', '', '[{"sku":"ticket","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:40.040', '2026-12-29 15:11:40.040', '2026-12-30 15:11:40.040', NULL, '', '{"bundles":[{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}],"wait":{"token":"13a59c30835c3fdca7b22ee6bf11f0f3","draw":41}}');
INSERT INTO {namespace}_orders VALUES ('drop', '47', X'cf4b6468df553b23746e16ad60a2f66e', 'guest-7', 'older', 'shipped', '3', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0,"limit_since":1}]', '{}', '900', '0', '2026-12-29 15:11:41.041', '2026-12-29 15:11:43.043', NULL, '2026-12-29 15:11:42.042', '', '{"shipments":[{"at":"2026-12-29T15:11:43.043Z","lines":[{"sku":"mug","quantity":1,"location":"default"}],"seq":49}]}');
INSERT INTO {namespace}_orders VALUES ('drop', '50', X'4fd854833915b39c292030e7c6b7e39d', 'erased', 'newer', 'cancelled', '3', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:44.044', '2026-12-29 15:11:49.049', NULL, NULL, '', '{"erased":true}');
INSERT INTO {namespace}_orders VALUES ('outlet.eu', '6', X'eee9ad4ee1e4e40d5b36ff6237545286', 'c1', 'old', 'paid', '2', '0', '', '[{"sku":"rug","quantity":3,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:29:45.857', '2026-12-29 15:29:45.864', NULL, '2026-12-29 15:29:45.864', '', '{"held":[{"sku":"rug","location":"depot","quantity":3}]}');
INSERT INTO {namespace}_orders VALUES ('outlet.eu', '8', X'0a1b68e1070c3bcbf6f7d6e9aa3fe460', 'c2', 'new', 'paid', '2', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0,"limit_since":1}]', '{}', '900', '0', '2026-12-29 15:29:52.976', '2026-12-29 15:29:52.983', NULL, '2026-12-29 15:29:52.983', '', NULL);
INSERT INTO {namespace}_orders VALUES ('returning', '2', X'2fb5078f29d5cb344c86678d9bd6ddbe', 'c1', 'before', 'paid', '2', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:29:02.002', '2026-12-29 15:29:03.003', NULL, '2026-12-29 15:29:03.003', '', NULL);
INSERT INTO {namespace}_orders VALUES ('shop', '12', X'44b60c9aa894acfe3ed76ed0b0875bd7', 'c1', 'parcels', 'paid', '7', '15000', 'EUR', '[{"sku":"set","quantity":2,"unit_price":4500},{"sku":"lamp","quantity":3,"unit_price":2000}]', X'7b226e6f7465223a22e88cb6205c75303033635c75303032365c7530303365205c22785c22227d', '900', '2', '2026-12-29 15:29:53.107', '2026-12-29 15:29:53.146', NULL, '2026-12-29 15:29:53.120', 'pay-1', '{"bundles":[{"sku":"set","components":[{"sku":"lamp","quantity":1},{"sku":"mug","quantity":2}]}],"held":[{"sku":"set","location":"default","quantity":1},{"sku":"lamp","location":"north","quantity":1},{"sku":"lamp","location":"south","quantity":2},{"sku":"mug","location":"default","quantity":2}],"counted":[{"sku":"mug","quantity":2,"limit_since":3}],"shipments":[{"ref":"parcel-1","at":"2026-12-29T15:29:53.127Z","tracking":"track-1","lines":[{"sku":"set","quantity":1,"location":"default"},{"sku":"lamp","quantity":1,"location":"north"}],"components":[{"sku":"lamp","quantity":1,"location":"north"},{"sku":"mug","quantity":2,"location":"default"}]}],"returns":[{"ref":"return-1","at":"2026-12-29T15:29:53.139Z","reason":"unwanted","location":"store","lines":[{"sku":"set","quantity":1,"location":"store"}],"restock":true},{"ref":"return-2","at":"2026-12-29T15:29:53.146Z","lines":[{"sku":"lamp","quantity":1}],"restock":false}],"placed":"6f29ea1aa0be2fd7fe820c7a94475f8035b58357bc147b16636cb829fda6bf03"}');
INSERT INTO {namespace}_orders VALUES ('shop', '19', X'571e736f5124c91ca16d73041803f676', 'c2', 'pickup', 'completed', '5', '0', '', '[{"sku":"lamp","quantity":2,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:29:53.152', '2026-12-29 15:29:53.177', NULL, '2026-12-29 15:29:53.164', 'pay-2', '{"locations":["store"],"shipments":[{"ref":"parcel-2","at":"2026-12-29T15:29:53.17Z","tracking":"track-2","location":"north","lines":[{"sku":"lamp","quantity":2,"location":"north"}]}]}');
INSERT INTO {namespace}_orders VALUES ('shop', '24', X'11425053c5d8e2c333805a3b4758051f', 'c2', 'lacking', 'shipped', '3', '0', '', '[{"sku":"lamp","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:29:53.189', '2026-12-29 15:29:53.202', NULL, '2026-12-29 15:29:53.195', '', '{"shipments":[{"ref":"parcel-3","at":"2026-12-29T15:29:53.202Z","location":"north","lines":[{"sku":"lamp","quantity":1,"location":"north"}]}]}');
INSERT INTO {namespace}_orders VALUES ('shop', '27', X'0ba8f90900dd6935660d4f5229772a92', 'c3', 'backorder', 'paid', '2', '0', '', '[{"sku":"desk","quantity":3,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:29:53.208', '2026-12-29 15:29:53.214', NULL, '2026-12-29 15:29:53.214', 'pay-3', '{"held":[{"sku":"desk","location":"north","quantity":3,"backordered":2}]}');
INSERT INTO {namespace}_orders VALUES ('shop', '29', X'077eb270d18b79aa60e9be46590685d1', 'c3', 'cancelled', 'cancelled', '2', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0,"limit_since":3}]', '{}', '900', '0', '2026-12-29 15:29:53.220', '2026-12-29 15:29:53.227', NULL, NULL, '', NULL);
INSERT INTO {namespace}_orders VALUES ('shop', '31', X'6d4cb9e4a00e7b772392526b1aa25613', 'c3', 'expired', 'expired', '2', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0,"limit_since":3}]', '{}', '1', '0', '2026-12-29 15:29:53.233', '2026-12-29 15:29:54.404', NULL, NULL, '', NULL);
INSERT INTO {namespace}_orders VALUES ('shop', '33', X'729afce6ae0ee63ff49f2226478213e0', 'c4', 'held', 'created', '2', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0,"limit_since":3}]', '{}', '900', '0', '2026-12-29 15:29:56.776', '2026-12-29 15:29:56.782', '2026-12-29 16:29:56.782', NULL, '', NULL);
CREATE TABLE `{namespace}_receipts` (
  `tenant` varbinary(64) NOT NULL,
  `key_hash` binary(16) NOT NULL,
  `fingerprint` binary(32) NOT NULL,
  `order_id` binary(16) DEFAULT NULL,
  `order_seq` bigint unsigned NOT NULL,
  `sku` varbinary(128) NOT NULL,
  `expires_at` datetime(3) DEFAULT NULL,
  PRIMARY KEY (`tenant`,`key_hash`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_receipts VALUES ('drop', X'1d658912cbf8d61f6c408f2c0166ffb0', X'f96a3bd081db08298dc4f017a1166c95478baf9d84c355a32abf66edc116dd61', X'c36446fe43f3f736dab2cd61183a04da', '43', '', '2276-10-29 15:11:37.037');
INSERT INTO {namespace}_receipts VALUES ('drop', X'46d35d2d93eca6ee9966325ea6f47634', X'9b4fb24edd6d1d8830e272398263cdbf026b97392cc35387b991dc0248a628f9', NULL, '0', 'mug', NULL);
INSERT INTO {namespace}_receipts VALUES ('drop', X'4c4692ade91403d0ed65eb02572b5cf8', X'1bb8931a842fd7ed6b32eb6a0a1e7b904a927e4d1ace1f6b9a4c3cad91d6b7e5', X'041bf99942236b167ac3634730c23cfe', '34', '', '2276-10-29 15:10:29.029');
INSERT INTO {namespace}_receipts VALUES ('drop', X'5ac13936ee966c2cc9d02befdc4b4b3c', X'1c0efe4511715439914cb7d5fb11a315b6f38f331727c5e151e7462e4c921f52', X'81a0636264d941579925011d107858a3', '41', '', '2276-10-29 15:11:35.035');
INSERT INTO {namespace}_receipts VALUES ('drop', X'9add4c27804045b8b5c0115edc1e4c57', X'79a390e66ce94b66dcedc6ceb28d22f700a7ba1afd029593916920cef3d1131c', X'3fec7175b3f748cdfb894ec442206b9c', '45', '', '2276-10-29 15:11:39.039');
INSERT INTO {namespace}_receipts VALUES ('drop', X'a69003cdeb901fbc900f17508c8fed8a', X'f7b851dbf11ae8572ef88706b00ae4b8964d6cdbffc35c548dbe348f883ed89e', X'c0f7001c7160e1ab550b006c6c5845d5', '35', '', '2276-10-29 15:10:30.030');
INSERT INTO {namespace}_receipts VALUES ('drop', X'aa8ecb7a70080502c5249c653676249f', X'98ae6c9bd5b001eaad368f56ceac4739ecd0dae9370d2bda211cb3092105f643', X'81e6dbd59451417e987e9475b4a25827', '46', '', '2276-10-29 15:11:40.040');
INSERT INTO {namespace}_receipts VALUES ('drop', X'c2e381ee9e9bc186c35fc38e7c306957', X'c0ba8a33ac67f44abff5984dfbb6f56c46b880ac2b86e1f23e7fa9c402c53ae7', NULL, '0', 'desk', NULL);
INSERT INTO {namespace}_receipts VALUES ('drop', X'c7bdd370539020b38171f6816118e94f', X'fbaa416467b12a41b7f9f78dd87cdafc898d0adc1601f29ec38a4680f76d3eec', X'524a991aa19600c947836f9762f92f34', '44', '', '2276-10-29 15:11:38.038');
INSERT INTO {namespace}_receipts VALUES ('drop', X'c92c0441874eb781c158c9976b5435a1', X'4ec95433f1df38c5b256cb1405b94175386abf9c8c178a98acbc6b278fbb1da4', X'9dbde2423437c44c49d0d619dac948bb', '42', '', '2276-10-29 15:11:36.036');
INSERT INTO {namespace}_receipts VALUES ('drop', X'd41afc486dae1cdb2430c872d6a4e645', X'e4ab5012eff32a5171b3672b59d29950fe8b3dcb4d2dadf971ebbcbc2fbb0d41', NULL, '0', 'mug', NULL);
INSERT INTO {namespace}_receipts VALUES ('drop', X'de846d3603326de065774f4bfb9ca888', X'99be5efb88ca2013bd8e4eb035fd42d5245468fe9afa70d8ba9c1c419a48c4e8', NULL, '0', 'desk', NULL);
INSERT INTO {namespace}_receipts VALUES ('drop', X'eacc1418152f5d0e2f76947891859e13', X'47dc540c94ceb704a23875c11273e16bb0b8a87aed84de911f2133568115f254', NULL, '0', 'mug', NULL);
INSERT INTO {namespace}_receipts VALUES ('shop', X'0d86db5fb56d51c2d64fa85fe247063f', X'd81fe96dc500bc43e1cd5800bef9d72b3d030bdb7e860e10c522e4246b30bd93', NULL, '0', 'north', NULL);
INSERT INTO {namespace}_receipts VALUES ('shop', X'118871061d36fab8e46b9017d87bcacc', X'd81fe96dc500bc43e1cd5800bef9d72b3d030bdb7e860e10c522e4246b30bd93', NULL, '0', 'gone', '2276-10-29 15:29:53.070');
INSERT INTO {namespace}_receipts VALUES ('shop', X'35c28d31bac40bb1aeb9262037561312', X'295999ad564f65350985e8b6923b5cc6295e08f605ab2fddffe237eb677768a7', NULL, '0', 'lamp', NULL);
INSERT INTO {namespace}_receipts VALUES ('shop', X'4f66d10a58e17e3f91ec161a91a39454', X'366712e2ef4aa464f5c25fff12e27829b82c60e3ab9a9c33d44ed6537a8490d3', NULL, '0', 'lamp', NULL);
INSERT INTO {namespace}_receipts VALUES ('shop', X'6c820a1e12e77883794b267fe5a450ed', X'09d6dfaef00a9ea11ab41eb7441d7769df7328691edbfc229a7f311dd16d941d', X'44b60c9aa894acfe3ed76ed0b0875bd7', '12', '', '2276-10-29 15:29:53.127');
INSERT INTO {namespace}_receipts VALUES ('shop', X'ae7a3ccbbb5e22a463b53f412bb538d8', X'16332fa8acb32b5be4954f40b8626f4520ca68bf67498771154bd95aec0d9e44', NULL, '0', 'mug', NULL);
INSERT INTO {namespace}_receipts VALUES ('shop', X'bb76fa08ccc1a6050a6df436a9360d65', X'6f29ea1aa0be2fd7fe820c7a94475f8035b58357bc147b16636cb829fda6bf03', X'44b60c9aa894acfe3ed76ed0b0875bd7', '12', '', '2276-10-29 15:29:53.107');
INSERT INTO {namespace}_receipts VALUES ('shop', X'ce18721770ef328ce9355a03a22ccdf1', X'ca4f2f85acd199edc7116bd91ac4eb2679e943e159d9208c73cf93020c2e20e3', X'44b60c9aa894acfe3ed76ed0b0875bd7', '12', '', '2276-10-29 15:29:53.114');
INSERT INTO {namespace}_receipts VALUES ('shop', X'df71c0503aade52ebef97cc130910a18', X'd6c6cadafbb6f38c56ba3b4e6c3054e9249fb0c5d19a301774e99698a60d1b0d', X'44b60c9aa894acfe3ed76ed0b0875bd7', '12', '', '2276-10-29 15:29:53.139');
CREATE TABLE `{namespace}_stock` (
  `tenant` varbinary(64) NOT NULL,
  `sku` varbinary(128) NOT NULL,
  `on_hand` bigint NOT NULL,
  `reserved` bigint NOT NULL,
  `limit_per_customer` bigint NOT NULL DEFAULT '0',
  `limit_since` bigint unsigned NOT NULL DEFAULT '0' COMMENT 'the event that introduced the limit',
  `since` bigint unsigned NOT NULL COMMENT 'the event that created the item',
  `trimmed_on_hand` bigint NOT NULL DEFAULT '0' COMMENT 'the sum of the deltas that retention has removed',
  `trimmed_reserved` bigint NOT NULL DEFAULT '0',
  `more` mediumtext COLLATE utf8mb4_bin COMMENT 'JSON: the fields that have no column',
  PRIMARY KEY (`tenant`,`sku`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_stock VALUES ('closing', 'mug', '1', '0', '0', '0', '1', '0', '0', '{"counted_at":"2026-12-29T15:29:53.008Z"}');
INSERT INTO {namespace}_stock VALUES ('drop', 'chair', '3', '0', '0', '0', '39', '0', '0', '{"used_by":1,"counted_at":"2026-12-29T15:11:33.033Z","counted_after":39,"counted_live":true,"awaited_by":1}');
INSERT INTO {namespace}_stock VALUES ('drop', 'desk', '3', '5', '0', '0', '22', '0', '0', '{"backorder_limit":9,"moved":3,"counted_at":"2026-12-29T14:50:19.019Z","counted_after":22,"counted_live":true,"backordered":2}');
INSERT INTO {namespace}_stock VALUES ('drop', 'mug', '19', '2', '5', '1', '1', '0', '0', X'7b226d6f766564223a31342c22636f756e7465645f6174223a22323032362d31322d32395431343a35303a30312e3030315a222c22636f756e7465645f6166746572223a312c22636f756e7465645f6c697665223a747275652c226e616d65223a224d75672c20e88cb6222c226c6f775f73746f636b5f6174223a312c2273746f636b5f6c6576656c223a22696e5f73746f636b227d');
INSERT INTO {namespace}_stock VALUES ('drop', 'pen', '4', '0', '0', '0', '16', '0', '0', '{"moved":-2,"counted_at":"2026-12-29T14:50:18.018Z","counted_after":21,"overdrawn":1,"counted_live":true,"covered":"0-1"}');
INSERT INTO {namespace}_stock VALUES ('drop', 'seat', '1', '1', '0', '0', '31', '0', '0', '{"counted_at":"2026-12-29T15:10:26.026Z","counted_after":31,"counted_live":true,"waiting_limit":9,"waiting":1}');
INSERT INTO {namespace}_stock VALUES ('drop', 'ticket', '0', '0', '0', '0', '40', '0', '0', '{"untracked":true,"sale_starts_at":"2026-12-29T15:40:00Z","has_components":true,"waiting_limit":9,"waiting":6}');
INSERT INTO {namespace}_stock VALUES ('outlet.eu', 'mug', '48', '1', '9', '1', '1', '48', '0', '{"moved":-2,"counted_at":"2026-12-29T15:29:45.824Z"}');
INSERT INTO {namespace}_stock VALUES ('outlet.eu', 'rug', '7', '3', '0', '0', '2', '7', '3', '{"located":true}');
INSERT INTO {namespace}_stock VALUES ('returning', 'mug', '2', '1', '0', '0', '1', '0', '0', '{"counted_at":"2026-12-29T15:29:01.001Z","counted_after":1,"counted_live":true}');
INSERT INTO {namespace}_stock VALUES ('shop', 'desk', '1', '3', '0', '0', '4', '0', '0', '{"backorder_limit":5,"located":true}');
INSERT INTO {namespace}_stock VALUES ('shop', 'lamp', '21', '3', '0', '0', '1', '0', '0', '{"used_by":1,"located":true}');
INSERT INTO {namespace}_stock VALUES ('shop', 'mug', '39', '3', '6', '3', '3', '0', '0', '{"sale_starts_at":"2020-01-01T00:00:00Z","sale_ends_at":"2300-01-01T00:00:00Z","used_by":1,"located":true,"unpaid":1}');
INSERT INTO {namespace}_stock VALUES ('shop', 'set', '0', '1', '0', '0', '5', '0', '0', '{"untracked":true,"has_components":true}');
CREATE TABLE `{namespace}_tallies` (
  `tenant` varbinary(64) NOT NULL,
  `sku` varbinary(128) NOT NULL,
  `customer_id` varbinary(128) NOT NULL,
  `limit_since` bigint unsigned NOT NULL COMMENT 'the units count only while the item has the same limit_since',
  `units` bigint NOT NULL,
  PRIMARY KEY (`tenant`,`sku`,`customer_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_tallies VALUES ('drop', 'mug', 'ann', '1', '2');
INSERT INTO {namespace}_tallies VALUES ('drop', 'mug', 'guest-7', '1', '1');
INSERT INTO {namespace}_tallies VALUES ('outlet.eu', 'mug', 'c1', '1', '2');
INSERT INTO {namespace}_tallies VALUES ('outlet.eu', 'mug', 'c2', '1', '1');
INSERT INTO {namespace}_tallies VALUES ('shop', 'mug', 'c1', '3', '2');
INSERT INTO {namespace}_tallies VALUES ('shop', 'mug', 'c4', '3', '1');
CREATE TABLE `{namespace}_tenants` (
  `tenant` varbinary(64) NOT NULL,
  `version` bigint unsigned NOT NULL,
  `commit_ids` varbinary(512) NOT NULL COMMENT 'the random IDs of the latest commits, newest first',
  `last_event` bigint unsigned NOT NULL,
  `trimmed_event` bigint unsigned NOT NULL COMMENT 'the newest event that retention has removed',
  `trimmed_stamp` bigint unsigned NOT NULL,
  PRIMARY KEY (`tenant`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_tenants VALUES ('@8d9001d32c6a703d95921a77115050f3', '2', X'4ecfe2de4b146d634e97d1270c608b61', '0', '0', '0');
INSERT INTO {namespace}_tenants VALUES ('@agenda', '11', X'e745ae8bdbbd498e4c89c0220eb7c4cc1699893d9cc68f5cbed2ced951140b269e3691bf76fde125fc61293a41a4d5862f113bbe2b768eb0408fe13bf6ee118cf3019ba03bb1374e51a90e5044d7cd2a09645b169d4cf559', '0', '0', '0');
INSERT INTO {namespace}_tenants VALUES ('@d90ee9ccf6bea1d2942a7b2131933819', '1', X'f34ca8014166bbbd', '0', '0', '0');
INSERT INTO {namespace}_tenants VALUES ('@keys', '4', X'990d4bccdfb4aef6fde0e20df3d827dfe2a7920f51785850a70f3dc0ad512d38', '0', '0', '0');
INSERT INTO {namespace}_tenants VALUES ('closing', '6', X'bc61a745f4030fe44fa2d9948f4e2e34c102810575b84796c9e10fe03c7d98ecb0e43c20ffd02fa7ea17360d202c910e', '1', '0', '0');
INSERT INTO {namespace}_tenants VALUES ('drop', '8', X'411e23abded840e2eb8ba3210c6592c2792577149010a987b3f5996d20322113d62e1e81551f9be1a830b7dbb2861041e8db4d2e63b86b0c2963716f7a4ee6ea', '52', '0', '0');
INSERT INTO {namespace}_tenants VALUES ('outlet.eu', '5', X'5a5395eb0431f5a20f764fb98b7bb20e3245c56f2024f604d083edf2693f725690ac08ad1366c75a', '9', '7', '8940331458247649753');
INSERT INTO {namespace}_tenants VALUES ('returning', '3', X'dd708be9f6433254906c78076f9e4df75ac9c454e99b9f90', '3', '0', '0');
INSERT INTO {namespace}_tenants VALUES ('shop', '8', X'bb0c17f5153ef1a455aa914a3b761fd401cb40f0a1e17ea1c577e28d9c5bdba790a096d4c14882832245e91a6e10b6bcfc91f03271f3081b12f591935d7bec50', '34', '0', '0');
