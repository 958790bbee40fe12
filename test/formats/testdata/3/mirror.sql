CREATE TABLE `{namespace}_mirror_bookmarks` (
  `tenant_id` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `seq` bigint unsigned NOT NULL COMMENT 'the last event applied',
  `stamp` bigint unsigned NOT NULL,
  `trimmed` bigint unsigned NOT NULL COMMENT 'the last event that retention was seen to remove',
  `stock_after` varchar(128) COLLATE utf8mb4_bin NOT NULL COMMENT 'where the rolling check goes on',
  `orders_before` bigint unsigned NOT NULL,
  `copying_stock` tinyint(1) NOT NULL COMMENT 'the check is filling in what the feed cannot supply',
  `copying_orders` tinyint(1) NOT NULL,
  `locations` bigint unsigned NOT NULL DEFAULT '0' COMMENT 'a hash of the locations that were last copied',
  PRIMARY KEY (`tenant_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_mirror_bookmarks VALUES ('closing', '1', '231686950295170230', '0', '', '0', '0', '0', '1152984605073928233');
INSERT INTO {namespace}_mirror_bookmarks VALUES ('drop', '52', '7011651030381454656', '0', '', '0', '0', '0', '15380707061669648249');
INSERT INTO {namespace}_mirror_bookmarks VALUES ('outlet.eu', '9', '1060045125296728544', '7', '', '0', '0', '0', '7712157214478935449');
INSERT INTO {namespace}_mirror_bookmarks VALUES ('returning', '3', '5328898954650131392', '0', '', '0', '0', '0', '5457749668340368136');
INSERT INTO {namespace}_mirror_bookmarks VALUES ('shop', '34', '547538131012314042', '0', '', '0', '0', '0', '1633306688504258275');
CREATE TABLE `{namespace}_mirror_commits` (
  `tenant` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `seq` bigint unsigned NOT NULL COMMENT 'the last event that was read of the commit',
  `stamp` bigint unsigned NOT NULL,
  `at` datetime(3) NOT NULL,
  PRIMARY KEY (`tenant`,`seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_mirror_commits VALUES ('closing', '1', '231686950295170230', '2026-12-29 15:29:53.008');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '1', '1063381509835886912', '2026-12-29 14:50:01.001');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '3', '14688972045369119360', '2026-12-29 14:50:02.002');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '5', '9867818507192800192', '2026-12-29 14:50:03.003');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '7', '5046664969016481024', '2026-12-29 14:50:04.004');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '8', '225511430840161856', '2026-12-29 14:50:05.005');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '9', '13851101966373394304', '2026-12-29 14:50:06.006');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '10', '9029948428197075136', '2026-12-29 14:50:07.007');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '11', '4208794890020755968', '2026-12-29 14:50:08.008');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '12', '17834385425553988416', '2026-12-29 14:50:09.009');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '13', '13013231887377669248', '2026-12-29 14:50:10.010');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '14', '8192078349201350080', '2026-12-29 14:50:11.011');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '15', '3370924811025030912', '2026-12-29 14:50:12.012');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '16', '16996515346558263360', '2026-12-29 14:50:13.013');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '17', '12175361808381944192', '2026-12-29 14:50:14.014');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '18', '7354208270205625024', '2026-12-29 14:50:15.015');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '19', '2533054732029305856', '2026-12-29 14:50:16.016');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '20', '16158645267562538304', '2026-12-29 14:50:17.017');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '21', '11337491729386219136', '2026-12-29 14:50:18.018');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '22', '6516338191209899968', '2026-12-29 14:50:19.019');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '23', '1695184653033580800', '2026-12-29 14:50:20.020');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '24', '15320775188566813248', '2026-12-29 14:50:21.021');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '25', '10499621650390494080', '2026-12-29 14:50:22.022');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '26', '5678468112214174912', '2026-12-29 14:50:23.023');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '27', '857314574037855744', '2026-12-29 14:50:24.024');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '28', '2125693936456469704', '2026-12-29 14:50:24.024');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '29', '14482905109571088192', '2026-12-29 14:50:25.025');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '30', '6603693111184221176', '2026-12-29 14:50:25.025');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '31', '7334100518808785024', '2026-12-29 15:10:26.026');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '32', '2512946980632465856', '2026-12-29 15:10:27.027');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '33', '16138537516165698304', '2026-12-29 15:10:28.028');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '34', '11317383977989379136', '2026-12-29 15:10:29.029');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '35', '6496230439813059968', '2026-12-29 15:10:30.030');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '36', '1558694349007441600', '2026-12-29 15:11:31.031');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '37', '10129631964136752920', '2026-12-29 15:11:31.031');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '38', '15184284884540674048', '2026-12-29 15:11:32.032');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '39', '10363131346364354880', '2026-12-29 15:11:33.033');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '40', '5541977808188035712', '2026-12-29 15:11:34.034');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '41', '720824270011716544', '2026-12-29 15:11:35.035');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '42', '14346414805544948992', '2026-12-29 15:11:36.036');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '43', '9525261267368629824', '2026-12-29 15:11:37.037');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '44', '4704107729192310656', '2026-12-29 15:11:38.038');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '45', '18329698264725543104', '2026-12-29 15:11:39.039');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '46', '13508544726549223936', '2026-12-29 15:11:40.040');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '47', '8687391188372904768', '2026-12-29 15:11:41.041');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '48', '3866237650196585600', '2026-12-29 15:11:42.042');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '49', '17491828185729818048', '2026-12-29 15:11:43.043');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '50', '12670674647553498880', '2026-12-29 15:11:44.044');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '51', '7849521109377179712', '2026-12-29 15:11:45.045');
INSERT INTO {namespace}_mirror_commits VALUES ('drop', '52', '7011651030381454656', '2026-12-29 15:11:49.049');
INSERT INTO {namespace}_mirror_commits VALUES ('outlet.eu', '8', '6376479314894401249', '2026-12-29 15:29:52.976');
INSERT INTO {namespace}_mirror_commits VALUES ('outlet.eu', '9', '1060045125296728544', '2026-12-29 15:29:52.983');
INSERT INTO {namespace}_mirror_commits VALUES ('returning', '1', '14971206031002769728', '2026-12-29 15:29:01.001');
INSERT INTO {namespace}_mirror_commits VALUES ('returning', '2', '10150052492826450560', '2026-12-29 15:29:02.002');
INSERT INTO {namespace}_mirror_commits VALUES ('returning', '3', '5328898954650131392', '2026-12-29 15:29:03.003');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '1', '7985407300714891036', '2026-12-29 15:29:53.039');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '2', '69072030575677198', '2026-12-29 15:29:53.046');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '3', '7625881752180631895', '2026-12-29 15:29:53.052');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '4', '16913562148454617285', '2026-12-29 15:29:53.058');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '5', '13368414350519507570', '2026-12-29 15:29:53.064');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '6', '9297783661482215290', '2026-12-29 15:29:53.070');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '7', '523920693489059578', '2026-12-29 15:29:53.077');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '8', '16296062119527482412', '2026-12-29 15:29:53.083');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '9', '427859762645543882', '2026-12-29 15:29:53.089');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '10', '4703189655040149555', '2026-12-29 15:29:53.095');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '11', '5297946950815062914', '2026-12-29 15:29:53.101');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '12', '14349529551130257786', '2026-12-29 15:29:53.107');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '13', '2017519957451094696', '2026-12-29 15:29:53.114');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '14', '2237975687147577755', '2026-12-29 15:29:53.120');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '15', '761376797447992638', '2026-12-29 15:29:53.127');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '16', '8744041921367232486', '2026-12-29 15:29:53.133');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '17', '16023994447092331258', '2026-12-29 15:29:53.139');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '18', '16296999283241966905', '2026-12-29 15:29:53.146');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '19', '15410350628229548875', '2026-12-29 15:29:53.152');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '20', '2488585313033566945', '2026-12-29 15:29:53.158');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '21', '3299046878633245969', '2026-12-29 15:29:53.164');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '22', '12032762552577305047', '2026-12-29 15:29:53.170');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '23', '12501211068754444313', '2026-12-29 15:29:53.177');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '24', '228703365400776328', '2026-12-29 15:29:53.189');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '25', '10006068103518531109', '2026-12-29 15:29:53.195');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '26', '16978443782842423028', '2026-12-29 15:29:53.202');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '27', '7554226489218063981', '2026-12-29 15:29:53.208');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '28', '1729539303419170763', '2026-12-29 15:29:53.214');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '29', '10094181697796627031', '2026-12-29 15:29:53.220');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '30', '2003770744995403584', '2026-12-29 15:29:53.227');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '31', '3569780901136958609', '2026-12-29 15:29:53.233');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '32', '11148712839144464180', '2026-12-29 15:29:54.404');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '33', '11851650084669501601', '2026-12-29 15:29:56.776');
INSERT INTO {namespace}_mirror_commits VALUES ('shop', '34', '547538131012314042', '2026-12-29 15:29:56.782');
CREATE TABLE `{namespace}_mirror_forks` (
  `id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `tenant` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `last_kept_event` bigint unsigned NOT NULL,
  `last_read_event` bigint unsigned NOT NULL,
  `unmirrored_from` datetime(3) DEFAULT NULL COMMENT 'writes in this span may be gone without a trace',
  `unmirrored_until` datetime(3) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `{namespace}_mirror_locations` (
  `tenant` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `id` varchar(128) COLLATE utf8mb4_bin NOT NULL,
  `priority` bigint NOT NULL,
  `sells` tinyint(1) NOT NULL,
  PRIMARY KEY (`tenant`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_mirror_locations VALUES ('closing', 'default', '0', '1');
INSERT INTO {namespace}_mirror_locations VALUES ('drop', 'default', '0', '1');
INSERT INTO {namespace}_mirror_locations VALUES ('outlet.eu', 'default', '0', '1');
INSERT INTO {namespace}_mirror_locations VALUES ('outlet.eu', 'depot', '1', '1');
INSERT INTO {namespace}_mirror_locations VALUES ('returning', 'default', '0', '1');
INSERT INTO {namespace}_mirror_locations VALUES ('shop', 'default', '0', '1');
INSERT INTO {namespace}_mirror_locations VALUES ('shop', 'north', '1', '1');
INSERT INTO {namespace}_mirror_locations VALUES ('shop', 'south', '2', '1');
INSERT INTO {namespace}_mirror_locations VALUES ('shop', 'store', '0', '0');
CREATE TABLE `{namespace}_mirror_migrations` (
  `id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `version_id` bigint NOT NULL,
  `is_applied` tinyint(1) NOT NULL,
  `tstamp` datetime DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
INSERT INTO {namespace}_mirror_migrations VALUES ('1', '1', '1', '2026-12-31 22:01:45');
INSERT INTO {namespace}_mirror_migrations VALUES ('2', '2', '1', '2026-12-31 22:01:45');
INSERT INTO {namespace}_mirror_migrations VALUES ('3', '3', '1', '2026-12-31 22:01:45');
CREATE TABLE `{namespace}_mirror_orders` (
  `tenant` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `seq` bigint unsigned NOT NULL COMMENT 'the event that created the order',
  `id` varchar(32) COLLATE utf8mb4_bin NOT NULL COMMENT 'as in the API; an ID can return after its order was retired or lost',
  `customer_id` varchar(128) COLLATE utf8mb4_bin NOT NULL,
  `external_ref` varchar(128) COLLATE utf8mb4_bin NOT NULL,
  `status` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `version` bigint NOT NULL,
  `total` bigint NOT NULL,
  `currency` varchar(3) COLLATE utf8mb4_bin NOT NULL,
  `order_lines` mediumtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON',
  `metadata` text COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON',
  `hold_seconds` int NOT NULL,
  `risk_level` tinyint NOT NULL,
  `created_at` datetime(3) NOT NULL,
  `updated_at` datetime(3) NOT NULL,
  `expires_at` datetime(3) DEFAULT NULL,
  `paid_at` datetime(3) DEFAULT NULL,
  `payment_ref` varchar(128) COLLATE utf8mb4_bin NOT NULL,
  `last_event` bigint unsigned NOT NULL COMMENT 'the row reflects no later event',
  `lost` tinyint(1) NOT NULL COMMENT 'the store has lost the order',
  `retired_before_fork` tinyint(1) NOT NULL COMMENT 'retention had removed the order from a history that the store then lost',
  `more` mediumtext COLLATE utf8mb4_bin COMMENT 'JSON: the fields that have no column',
  PRIMARY KEY (`tenant`,`seq`,`id`),
  KEY `by_id` (`id`),
  KEY `by_last_event` (`tenant`,`last_event`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '8', '143f32aaa596e03652c18012173784cb', 'ann', 'cart', 'paid', '8', '400', '', '[{"sku":"mug","quantity":2,"unit_price":0,"limit_since":1}]', '{}', '900', '0', '2026-12-29 14:50:05.005', '2026-12-29 14:50:12.012', NULL, '2026-12-29 14:50:09.009', 'pay-late', '15', '0', '0', '{"shipments":[{"at":"2026-12-29T14:50:11.011Z","lines":[{"sku":"mug","quantity":2,"location":"default"}],"seq":14,"voided_at":"2026-12-29T14:50:12.012Z"}],"placed":"3ec9edc2c2eb47f4c8bbf798a3492df5ae9f291d6a6d47270a2e9d3938f1a51c","charges":[{"name":"shipping","amount":490},{"name":"discount","amount":-90}]}');
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '17', 'ec4f55fdb61b9a4e11bc478468f894d2', 'bob', 'pens', 'shipped', '3', '0', '', '[{"sku":"pen","quantity":2,"unit_price":0}]', '{}', '900', '0', '2026-12-29 14:50:14.014', '2026-12-29 14:50:17.017', NULL, '2026-12-29 14:50:15.015', '', '20', '0', '0', '{"shipments":[{"at":"2026-12-29T14:50:17.017Z","lines":[{"sku":"pen","quantity":2,"location":"default"}],"seq":20,"takings":[{"sku":"pen","location":"default","lacking":1,"overdrawn":1}]}]}');
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '23', '6e2267ae2262877c865241b1f273ca13', 'bob', 'filled', 'paid', '4', '0', '', '[{"sku":"desk","quantity":3,"unit_price":0}]', '{}', '900', '0', '2026-12-29 14:50:20.020', '2026-12-29 14:50:25.025', NULL, '2026-12-29 14:50:21.021', '', '30', '0', '0', NULL);
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '25', 'b3fce90b2aa05ec0a4efef20bc2fe275', 'bob', 'owed', 'paid', '2', '0', '', '[{"sku":"desk","quantity":2,"unit_price":0}]', '{}', '900', '0', '2026-12-29 14:50:22.022', '2026-12-29 14:50:23.023', NULL, '2026-12-29 14:50:23.023', '', '26', '0', '0', '{"held":[{"sku":"desk","location":"default","quantity":2,"backordered":2}]}');
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '32', 'c714dc748bb8aeaf7d196551ce295363', 'cy', 'lapsed', 'expired', '3', '0', '', '[{"sku":"seat","quantity":1,"unit_price":0}]', '{}', '10', '0', '2026-12-29 15:10:27.027', '2026-12-29 15:11:31.031', NULL, NULL, '', '36', '0', '0', '{"billed":"6592c3fb3a032b37885ebbe3f4bd6644f756a08e0ad57fe16460c3c11c5a0d50"}');
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '34', '041bf99942236b167ac3634730c23cfe', 'first', 'first', 'paid', '3', '0', '', '[{"sku":"seat","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:10:29.029', '2026-12-29 15:11:32.032', NULL, '2026-12-29 15:11:32.032', '', '38', '0', '0', '{"wait":{"admitted":true}}');
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '35', 'c0f7001c7160e1ab550b006c6c5845d5', 'second', 'second', 'waiting', '1', '0', '', '[{"sku":"seat","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:10:30.030', '2026-12-29 15:10:30.030', '2026-12-30 15:10:30.030', NULL, '', '35', '0', '0', NULL);
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '41', '81a0636264d941579925011d107858a3', 'entrant 1', 'entrant 1', 'waiting', '1', '0', '', '[{"sku":"ticket","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:35.035', '2026-12-29 15:11:35.035', '2026-12-30 15:11:35.035', NULL, '', '41', '0', '0', '{"bundles":[{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}],"wait":{"draw":41}}');
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '42', '9dbde2423437c44c49d0d619dac948bb', 'entrant 2', 'entrant 2', 'waiting', '1', '0', '', '[{"sku":"ticket","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:36.036', '2026-12-29 15:11:36.036', '2026-12-30 15:11:36.036', NULL, '', '42', '0', '0', '{"bundles":[{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}],"wait":{"draw":41}}');
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '43', 'c36446fe43f3f736dab2cd61183a04da', 'entrant 3', 'entrant 3', 'waiting', '1', '0', '', '[{"sku":"ticket","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:37.037', '2026-12-29 15:11:37.037', '2026-12-30 15:11:37.037', NULL, '', '43', '0', '0', '{"bundles":[{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}],"wait":{"draw":41}}');
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '44', '524a991aa19600c947836f9762f92f34', 'entrant 4', 'entrant 4', 'waiting', '1', '0', '', '[{"sku":"ticket","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:38.038', '2026-12-29 15:11:38.038', '2026-12-30 15:11:38.038', NULL, '', '44', '0', '0', '{"bundles":[{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}],"wait":{"draw":41}}');
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '45', '3fec7175b3f748cdfb894ec442206b9c', 'entrant 5', 'entrant 5', 'waiting', '1', '0', '', '[{"sku":"ticket","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:39.039', '2026-12-29 15:11:39.039', '2026-12-30 15:11:39.039', NULL, '', '45', '0', '0', '{"bundles":[{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}],"wait":{"draw":41}}');
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '46', '81e6dbd59451417e987e9475b4a25827', 'entrant 6', 'entrant 6', 'waiting', '1', '0', '', '[{"sku":"ticket","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:40.040', '2026-12-29 15:11:40.040', '2026-12-30 15:11:40.040', NULL, '', '46', '0', '0', '{"bundles":[{"sku":"ticket","components":[{"sku":"chair","quantity":1}]}],"wait":{"draw":41}}');
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '47', 'cf4b6468df553b23746e16ad60a2f66e', 'guest-7', 'older', 'shipped', '3', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0,"limit_since":1}]', '{}', '900', '0', '2026-12-29 15:11:41.041', '2026-12-29 15:11:43.043', NULL, '2026-12-29 15:11:42.042', '', '49', '0', '0', '{"shipments":[{"at":"2026-12-29T15:11:43.043Z","lines":[{"sku":"mug","quantity":1,"location":"default"}],"seq":49}]}');
INSERT INTO {namespace}_mirror_orders VALUES ('drop', '50', '4fd854833915b39c292030e7c6b7e39d', 'erased', 'newer', 'cancelled', '3', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:11:44.044', '2026-12-29 15:11:49.049', NULL, NULL, '', '52', '0', '0', '{"erased":true}');
INSERT INTO {namespace}_mirror_orders VALUES ('outlet.eu', '6', 'eee9ad4ee1e4e40d5b36ff6237545286', 'c1', 'old', 'paid', '2', '0', '', '[{"sku":"rug","quantity":3,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:29:45.857', '2026-12-29 15:29:45.864', NULL, '2026-12-29 15:29:45.864', '', '9', '0', '0', '{"held":[{"sku":"rug","location":"depot","quantity":3}]}');
INSERT INTO {namespace}_mirror_orders VALUES ('outlet.eu', '8', '0a1b68e1070c3bcbf6f7d6e9aa3fe460', 'c2', 'new', 'paid', '2', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0,"limit_since":1}]', '{}', '900', '0', '2026-12-29 15:29:52.976', '2026-12-29 15:29:52.983', NULL, '2026-12-29 15:29:52.983', '', '9', '0', '0', NULL);
INSERT INTO {namespace}_mirror_orders VALUES ('returning', '2', '2fb5078f29d5cb344c86678d9bd6ddbe', 'c1', 'before', 'paid', '2', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:29:02.002', '2026-12-29 15:29:03.003', NULL, '2026-12-29 15:29:03.003', '', '3', '0', '0', NULL);
INSERT INTO {namespace}_mirror_orders VALUES ('shop', '12', '44b60c9aa894acfe3ed76ed0b0875bd7', 'c1', 'parcels', 'paid', '7', '15000', 'EUR', '[{"sku":"set","quantity":2,"unit_price":4500},{"sku":"lamp","quantity":3,"unit_price":2000}]', X'7b226e6f7465223a22e88cb6205c75303033635c75303032365c7530303365205c22785c22227d', '900', '2', '2026-12-29 15:29:53.107', '2026-12-29 15:29:53.146', NULL, '2026-12-29 15:29:53.120', 'pay-1', '18', '0', '0', '{"bundles":[{"sku":"set","components":[{"sku":"lamp","quantity":1},{"sku":"mug","quantity":2}]}],"held":[{"sku":"set","location":"default","quantity":1},{"sku":"lamp","location":"north","quantity":1},{"sku":"lamp","location":"south","quantity":2},{"sku":"mug","location":"default","quantity":2}],"counted":[{"sku":"mug","quantity":2,"limit_since":3}],"shipments":[{"ref":"parcel-1","at":"2026-12-29T15:29:53.127Z","tracking":"track-1","lines":[{"sku":"set","quantity":1,"location":"default"},{"sku":"lamp","quantity":1,"location":"north"}],"components":[{"sku":"lamp","quantity":1,"location":"north"},{"sku":"mug","quantity":2,"location":"default"}]}],"returns":[{"ref":"return-1","at":"2026-12-29T15:29:53.139Z","reason":"unwanted","location":"store","lines":[{"sku":"set","quantity":1,"location":"store"}],"restock":true},{"ref":"return-2","at":"2026-12-29T15:29:53.146Z","lines":[{"sku":"lamp","quantity":1}],"restock":false}],"placed":"6f29ea1aa0be2fd7fe820c7a94475f8035b58357bc147b16636cb829fda6bf03"}');
INSERT INTO {namespace}_mirror_orders VALUES ('shop', '19', '571e736f5124c91ca16d73041803f676', 'c2', 'pickup', 'completed', '5', '0', '', '[{"sku":"lamp","quantity":2,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:29:53.152', '2026-12-29 15:29:53.177', NULL, '2026-12-29 15:29:53.164', 'pay-2', '23', '0', '0', '{"locations":["store"],"shipments":[{"ref":"parcel-2","at":"2026-12-29T15:29:53.17Z","tracking":"track-2","location":"north","lines":[{"sku":"lamp","quantity":2,"location":"north"}]}]}');
INSERT INTO {namespace}_mirror_orders VALUES ('shop', '24', '11425053c5d8e2c333805a3b4758051f', 'c2', 'lacking', 'shipped', '3', '0', '', '[{"sku":"lamp","quantity":1,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:29:53.189', '2026-12-29 15:29:53.202', NULL, '2026-12-29 15:29:53.195', '', '26', '0', '0', '{"shipments":[{"ref":"parcel-3","at":"2026-12-29T15:29:53.202Z","location":"north","lines":[{"sku":"lamp","quantity":1,"location":"north"}]}]}');
INSERT INTO {namespace}_mirror_orders VALUES ('shop', '27', '0ba8f90900dd6935660d4f5229772a92', 'c3', 'backorder', 'paid', '2', '0', '', '[{"sku":"desk","quantity":3,"unit_price":0}]', '{}', '900', '0', '2026-12-29 15:29:53.208', '2026-12-29 15:29:53.214', NULL, '2026-12-29 15:29:53.214', 'pay-3', '28', '0', '0', '{"held":[{"sku":"desk","location":"north","quantity":3,"backordered":2}]}');
INSERT INTO {namespace}_mirror_orders VALUES ('shop', '29', '077eb270d18b79aa60e9be46590685d1', 'c3', 'cancelled', 'cancelled', '2', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0,"limit_since":3}]', '{}', '900', '0', '2026-12-29 15:29:53.220', '2026-12-29 15:29:53.227', NULL, NULL, '', '30', '0', '0', NULL);
INSERT INTO {namespace}_mirror_orders VALUES ('shop', '31', '6d4cb9e4a00e7b772392526b1aa25613', 'c3', 'expired', 'expired', '2', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0,"limit_since":3}]', '{}', '1', '0', '2026-12-29 15:29:53.233', '2026-12-29 15:29:54.404', NULL, NULL, '', '32', '0', '0', NULL);
INSERT INTO {namespace}_mirror_orders VALUES ('shop', '33', '729afce6ae0ee63ff49f2226478213e0', 'c4', 'held', 'created', '2', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0,"limit_since":3}]', '{}', '900', '0', '2026-12-29 15:29:56.776', '2026-12-29 15:29:56.782', '2026-12-29 16:29:56.782', NULL, '', '34', '0', '0', NULL);
CREATE TABLE `{namespace}_mirror_stock` (
  `tenant` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `sku` varchar(128) COLLATE utf8mb4_bin NOT NULL,
  `on_hand` bigint NOT NULL,
  `reserved` bigint NOT NULL,
  `limit_per_customer` bigint NOT NULL,
  `more` mediumtext COLLATE utf8mb4_bin COMMENT 'JSON: the fields that have no column',
  `levels` mediumtext COLLATE utf8mb4_bin COMMENT 'JSON; NULL if all is at the default location',
  `components` mediumtext COLLATE utf8mb4_bin COMMENT 'JSON',
  PRIMARY KEY (`tenant`,`sku`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_mirror_stock VALUES ('closing', 'mug', '1', '0', '0', NULL, NULL, NULL);
INSERT INTO {namespace}_mirror_stock VALUES ('drop', 'chair', '3', '0', '0', NULL, NULL, NULL);
INSERT INTO {namespace}_mirror_stock VALUES ('drop', 'desk', '3', '5', '0', '{"backorder_limit":9}', NULL, NULL);
INSERT INTO {namespace}_mirror_stock VALUES ('drop', 'mug', '19', '2', '5', X'7b226e616d65223a224d75672c20e88cb6222c226c6f775f73746f636b5f6174223a317d', NULL, NULL);
INSERT INTO {namespace}_mirror_stock VALUES ('drop', 'pen', '4', '0', '0', NULL, NULL, NULL);
INSERT INTO {namespace}_mirror_stock VALUES ('drop', 'seat', '1', '1', '0', '{"waiting_limit":9}', NULL, NULL);
INSERT INTO {namespace}_mirror_stock VALUES ('drop', 'ticket', '0', '0', '0', '{"untracked":true,"sale_starts_at":"2026-12-29T15:40:00Z","has_components":true,"waiting_limit":9}', NULL, '[{"sku":"chair","quantity":1}]');
INSERT INTO {namespace}_mirror_stock VALUES ('outlet.eu', 'mug', '48', '1', '9', NULL, NULL, NULL);
INSERT INTO {namespace}_mirror_stock VALUES ('outlet.eu', 'rug', '7', '3', '0', '{"located":true}', '[{"sku":"rug","location":"depot","on_hand":7,"reserved":3,"since":2}]', NULL);
INSERT INTO {namespace}_mirror_stock VALUES ('returning', 'mug', '2', '1', '0', NULL, NULL, NULL);
INSERT INTO {namespace}_mirror_stock VALUES ('shop', 'desk', '1', '3', '0', '{"backorder_limit":5,"located":true}', '[{"sku":"desk","location":"north","on_hand":1,"reserved":3,"since":4}]', NULL);
INSERT INTO {namespace}_mirror_stock VALUES ('shop', 'lamp', '21', '3', '0', '{"located":true}', '[{"sku":"lamp","location":"north","on_hand":0,"reserved":1,"since":1},{"sku":"lamp","location":"south","on_hand":16,"reserved":2,"since":2},{"sku":"lamp","location":"store","on_hand":5,"reserved":0,"since":10}]', NULL);
INSERT INTO {namespace}_mirror_stock VALUES ('shop', 'mug', '39', '3', '6', '{"sale_starts_at":"2020-01-01T00:00:00Z","sale_ends_at":"2300-01-01T00:00:00Z","located":true}', '[{"sku":"mug","location":"default","on_hand":37,"reserved":3,"since":3},{"sku":"mug","location":"store","on_hand":2,"reserved":0,"since":17}]', NULL);
INSERT INTO {namespace}_mirror_stock VALUES ('shop', 'set', '0', '1', '0', '{"untracked":true,"has_components":true}', NULL, '[{"sku":"lamp","quantity":1},{"sku":"mug","quantity":2}]');
CREATE TABLE `compensation_task` (
  `id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `namespace` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `tenant` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `kind` varchar(32) COLLATE utf8mb4_bin NOT NULL COMMENT 'lost_order, order_mismatch, stock_mismatch or damaged_event',
  `biz_id` varchar(128) COLLATE utf8mb4_bin NOT NULL COMMENT 'an order ID, a SKU or an event number',
  `expected_status` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `payment_ref` varchar(128) COLLATE utf8mb4_bin NOT NULL COMMENT 'the payment that a lost order had',
  `status` varchar(16) COLLATE utf8mb4_bin NOT NULL COMMENT 'PENDING, SUCCESS or FAILED',
  `retry_count` int NOT NULL,
  `detail` text COLLATE utf8mb4_bin NOT NULL COMMENT 'why the task was opened',
  `last_error` text COLLATE utf8mb4_bin NOT NULL COMMENT 'why its last attempt failed',
  `created_at` datetime(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
  `next_attempt_at` datetime(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
  `expected_progress` varchar(255) COLLATE utf8mb4_bin NOT NULL DEFAULT '' COMMENT 'JSON: what else a lost order had come to',
  PRIMARY KEY (`id`),
  KEY `by_status` (`namespace`,`status`,`next_attempt_at`),
  KEY `by_biz_id` (`biz_id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO compensation_task VALUES ('1', '{namespace}', 'outlet.eu', 'stock_mismatch', 'mug', '', '', 'SUCCESS', '0', 'the rows differ: the store has 48 on hand, 1 reserved and a limit of 9, and the mirror 0 on hand, 1 reserved and a limit of 9', '', '2026-12-31 22:01:45.911', '2026-12-31 22:01:45.911', '');
