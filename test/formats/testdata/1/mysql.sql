CREATE TABLE `{namespace}_events` (
  `tenant` varbinary(64) NOT NULL,
  `seq` bigint unsigned NOT NULL,
  `stamp` bigint unsigned NOT NULL COMMENT 'shared by the events of one commit',
  `type` varchar(48) COLLATE utf8mb4_bin NOT NULL,
  `at` datetime(3) NOT NULL,
  `reason` varchar(1024) COLLATE utf8mb4_bin NOT NULL,
  `stock` mediumtext COLLATE utf8mb4_bin NOT NULL COMMENT 'JSON',
  `order_id` binary(16) DEFAULT NULL,
  `order_version` bigint NOT NULL,
  `customer_id` varbinary(128) NOT NULL,
  `external_ref` varbinary(128) NOT NULL,
  PRIMARY KEY (`tenant`,`seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_events VALUES ('default', '1', '13625590535533232448', 'stock.set', '2026-01-05 09:00:01.001', '', '[{"sku":"mug","on_hand_delta":100,"reserved_delta":0}]', NULL, '0', '', '');
INSERT INTO {namespace}_events VALUES ('default', '2', '8804436997356913280', 'stock.set', '2026-01-05 09:00:02.002', '', X'5b7b22736b75223a22e88cb6205c22412f425c2220353025205c5c207b787d27222c226f6e5f68616e645f64656c7461223a31302c2272657365727665645f64656c7461223a307d5d', NULL, '0', '', '');
INSERT INTO {namespace}_events VALUES ('default', '3', '3983283459180594112', 'order.created', '2026-01-05 09:00:03.003', '', X'5b7b22736b75223a226d7567222c226f6e5f68616e645f64656c7461223a302c2272657365727665645f64656c7461223a327d2c7b22736b75223a22e88cb6205c22412f425c2220353025205c5c207b787d27222c226f6e5f68616e645f64656c7461223a302c2272657365727665645f64656c7461223a317d5d', X'8414a5af80ff5b94248db8d6489e65ca', '1', 'c1', '');
INSERT INTO {namespace}_events VALUES ('default', '4', '17608873994713826560', 'order.paid', '2026-01-05 09:00:04.004', '', '[]', X'8414a5af80ff5b94248db8d6489e65ca', '2', 'c1', '');
INSERT INTO {namespace}_events VALUES ('default', '5', '12787720456537507392', 'stock.adjusted', '2026-01-05 09:00:05.005', 'dropped', '[{"sku":"mug","on_hand_delta":-3,"reserved_delta":0}]', NULL, '0', '', '');
INSERT INTO {namespace}_events VALUES ('default', '6', '7966566918361188224', 'order.created', '2026-01-05 09:00:06.006', '', X'5b7b22736b75223a22e88cb6205c22412f425c2220353025205c5c207b787d27222c226f6e5f68616e645f64656c7461223a302c2272657365727665645f64656c7461223a327d5d', X'485e1bc49f67f349a39bba21dc3f272f', '1', 'c2', 'shipped');
INSERT INTO {namespace}_events VALUES ('default', '7', '3145413380184869056', 'order.paid', '2026-01-05 09:00:07.007', '', '[]', X'485e1bc49f67f349a39bba21dc3f272f', '2', 'c2', 'shipped');
INSERT INTO {namespace}_events VALUES ('default', '8', '16771003915718101504', 'order.shipped', '2026-01-05 09:00:08.008', '', X'5b7b22736b75223a22e88cb6205c22412f425c2220353025205c5c207b787d27222c226f6e5f68616e645f64656c7461223a2d322c2272657365727665645f64656c7461223a2d327d5d', X'485e1bc49f67f349a39bba21dc3f272f', '3', 'c2', 'shipped');
INSERT INTO {namespace}_events VALUES ('default', '9', '11949850377541782336', 'order.created', '2026-01-05 09:00:09.009', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":4}]', X'05efc112a473dcb54112d065f8ad5758', '1', 'c2', 'completed');
INSERT INTO {namespace}_events VALUES ('default', '10', '7128696839365463168', 'order.paid', '2026-01-05 09:00:10.010', '', '[]', X'05efc112a473dcb54112d065f8ad5758', '2', 'c2', 'completed');
INSERT INTO {namespace}_events VALUES ('default', '11', '2307543301189144000', 'order.shipped', '2026-01-05 09:00:11.011', '', '[{"sku":"mug","on_hand_delta":-4,"reserved_delta":-4}]', X'05efc112a473dcb54112d065f8ad5758', '3', 'c2', 'completed');
INSERT INTO {namespace}_events VALUES ('default', '12', '15933133836722376448', 'order.completed', '2026-01-05 09:00:12.012', '', '[]', X'05efc112a473dcb54112d065f8ad5758', '4', 'c2', 'completed');
INSERT INTO {namespace}_events VALUES ('default', '13', '11111980298546057280', 'order.created', '2026-01-05 09:00:13.013', '', X'5b7b22736b75223a22e88cb6205c22412f425c2220353025205c5c207b787d27222c226f6e5f68616e645f64656c7461223a302c2272657365727665645f64656c7461223a317d5d', X'c616b081b267b60329bc81e8be56aa7a', '1', 'c1', 'cancelled');
INSERT INTO {namespace}_events VALUES ('default', '14', '6290826760369738112', 'order.cancelled', '2026-01-05 09:00:14.014', 'changed their mind', X'5b7b22736b75223a22e88cb6205c22412f425c2220353025205c5c207b787d27222c226f6e5f68616e645f64656c7461223a302c2272657365727665645f64656c7461223a2d317d5d', X'c616b081b267b60329bc81e8be56aa7a', '2', 'c1', 'cancelled');
INSERT INTO {namespace}_events VALUES ('default', '15', '1469673222193418944', 'order.created', '2026-01-05 09:00:15.015', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":5}]', X'11f2448468f7b6f06fdf432376898d01', '1', 'c3', 'expired');
INSERT INTO {namespace}_events VALUES ('default', '16', '8112310599968699392', 'order.expired', '2026-01-05 10:00:16.016', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":-5}]', X'11f2448468f7b6f06fdf432376898d01', '2', 'c3', 'expired');
INSERT INTO {namespace}_events VALUES ('default', '17', '3291157061792380224', 'order.created', '2026-01-05 10:00:17.017', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":6}]', X'99432a900127ba8e59e7002a95768b3b', '1', 'c3', 'paying');
INSERT INTO {namespace}_events VALUES ('default', '18', '16916747597325612672', 'order.paying', '2026-01-05 10:00:18.018', '', '[]', X'99432a900127ba8e59e7002a95768b3b', '2', 'c3', 'paying');
INSERT INTO {namespace}_events VALUES ('default', '19', '12095594059149293504', 'order.created', '2026-01-05 10:00:19.019', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":7}]', X'49d77b7a9d499a3947e7ae385c5d7298', '1', 'c1', 'created');
INSERT INTO {namespace}_events VALUES ('default', '20', '7274440520972974336', 'order.extended', '2026-01-05 10:00:20.020', '', '[]', X'49d77b7a9d499a3947e7ae385c5d7298', '2', 'c1', 'created');
INSERT INTO {namespace}_events VALUES ('default', '21', '2453286982796655168', 'stock.set', '2026-01-05 10:00:21.021', '', '[{"sku":"gone","on_hand_delta":1,"reserved_delta":0}]', NULL, '0', '', '');
INSERT INTO {namespace}_events VALUES ('default', '22', '16078877518329887616', 'stock.removed', '2026-01-05 10:00:22.022', '', '[{"sku":"gone","on_hand_delta":-1,"reserved_delta":0}]', NULL, '0', '', '');
INSERT INTO {namespace}_events VALUES ('outlet.eu', '7', '16771003915718101504', 'order.created', '2026-01-05 09:00:08.008', '', '[{"sku":"mug","on_hand_delta":0,"reserved_delta":1}]', X'0a1b68e1070c3bcbf6f7d6e9aa3fe460', '1', 'c2', 'new');
INSERT INTO {namespace}_events VALUES ('outlet.eu', '8', '11949850377541782336', 'order.paid', '2026-01-05 09:00:09.009', '', '[]', X'0a1b68e1070c3bcbf6f7d6e9aa3fe460', '2', 'c2', 'new');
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
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
INSERT INTO {namespace}_migrations VALUES ('1', '0', '1', '2026-12-25 20:30:24');
INSERT INTO {namespace}_migrations VALUES ('2', '1', '1', '2026-12-25 20:30:25');
CREATE TABLE `{namespace}_orders` (
  `tenant` varbinary(64) NOT NULL,
  `seq` bigint unsigned NOT NULL COMMENT 'the event that created the order',
  `id` binary(16) NOT NULL COMMENT 'the API shows LOWER(HEX(id))',
  `customer_id` varbinary(128) NOT NULL,
  `external_ref` varbinary(128) NOT NULL,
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
  `payment_ref` varbinary(128) NOT NULL,
  PRIMARY KEY (`tenant`,`seq`),
  UNIQUE KEY `by_id` (`tenant`,`id`),
  KEY `by_customer` (`tenant`,`customer_id`,`seq`),
  KEY `by_expiry` (`tenant`,`expires_at`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_orders VALUES ('default', '3', X'8414a5af80ff5b94248db8d6489e65ca', 'c1', '', 'paid', '2', '1099511630276', 'EUR', X'5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a313235307d2c7b22736b75223a22e88cb6205c22412f425c2220353025205c5c207b787d27222c227175616e74697479223a312c22756e69745f7072696365223a313039393531313632373737362c226c696d69745f73696e6365223a327d5d', X'7b226e6f7465223a2274776f5c6e6c696e6573205c75303033635c75303032365c753030336520f09f8e815c7530303030227d', '600', '2', '2026-01-05 09:00:03.003', '2026-01-05 09:00:04.004', NULL, '2026-01-05 09:00:04.004', 'p-1');
INSERT INTO {namespace}_orders VALUES ('default', '6', X'485e1bc49f67f349a39bba21dc3f272f', 'c2', 'shipped', 'shipped', '3', '0', '', X'5b7b22736b75223a22e88cb6205c22412f425c2220353025205c5c207b787d27222c227175616e74697479223a322c22756e69745f7072696365223a302c226c696d69745f73696e6365223a327d5d', '{}', '900', '0', '2026-01-05 09:00:06.006', '2026-01-05 09:00:08.008', NULL, '2026-01-05 09:00:07.007', '');
INSERT INTO {namespace}_orders VALUES ('default', '9', X'05efc112a473dcb54112d065f8ad5758', 'c2', 'completed', 'completed', '4', '0', '', '[{"sku":"mug","quantity":4,"unit_price":0}]', '{}', '900', '0', '2026-01-05 09:00:09.009', '2026-01-05 09:00:12.012', NULL, '2026-01-05 09:00:10.010', '');
INSERT INTO {namespace}_orders VALUES ('default', '13', X'c616b081b267b60329bc81e8be56aa7a', 'c1', 'cancelled', 'cancelled', '2', '0', '', X'5b7b22736b75223a22e88cb6205c22412f425c2220353025205c5c207b787d27222c227175616e74697479223a312c22756e69745f7072696365223a302c226c696d69745f73696e6365223a327d5d', '{}', '900', '0', '2026-01-05 09:00:13.013', '2026-01-05 09:00:14.014', NULL, NULL, '');
INSERT INTO {namespace}_orders VALUES ('default', '15', X'11f2448468f7b6f06fdf432376898d01', 'c3', 'expired', 'expired', '2', '0', '', '[{"sku":"mug","quantity":5,"unit_price":0}]', '{}', '900', '0', '2026-01-05 09:00:15.015', '2026-01-05 10:00:16.016', NULL, NULL, '');
INSERT INTO {namespace}_orders VALUES ('default', '17', X'99432a900127ba8e59e7002a95768b3b', 'c3', 'paying', 'paying', '2', '0', '', '[{"sku":"mug","quantity":6,"unit_price":0}]', '{}', '900', '0', '2026-01-05 10:00:17.017', '2026-01-05 10:00:18.018', '2026-01-05 10:15:17.017', NULL, '');
INSERT INTO {namespace}_orders VALUES ('default', '19', X'49d77b7a9d499a3947e7ae385c5d7298', 'c1', 'created', 'created', '2', '0', '', '[{"sku":"mug","quantity":7,"unit_price":0}]', '{}', '900', '0', '2026-01-05 10:00:19.019', '2026-01-05 10:00:20.020', '2026-01-05 11:00:20.020', NULL, '');
INSERT INTO {namespace}_orders VALUES ('outlet.eu', '5', X'eee9ad4ee1e4e40d5b36ff6237545286', 'c1', 'old', 'paid', '2', '0', '', '[{"sku":"mug","quantity":3,"unit_price":0,"limit_since":1}]', '{}', '900', '0', '2026-01-05 09:00:05.005', '2026-01-05 09:00:06.006', NULL, '2026-01-05 09:00:06.006', '');
INSERT INTO {namespace}_orders VALUES ('outlet.eu', '7', X'0a1b68e1070c3bcbf6f7d6e9aa3fe460', 'c2', 'new', 'paid', '2', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0,"limit_since":1}]', '{}', '900', '0', '2026-01-05 09:00:08.008', '2026-01-05 09:00:09.009', NULL, '2026-01-05 09:00:09.009', '');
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
INSERT INTO {namespace}_receipts VALUES ('default', X'5fd50b227826805cfc7148bef1cf1b88', X'66d2fbbe1d5c5d7d79920b2be9e95638ee91734356ec36ebb8e053b8095dbe8f', NULL, '0', 'mug', NULL);
INSERT INTO {namespace}_receipts VALUES ('default', X'6335861cbaac9217996286db73a72800', X'8e087a0c93153c7113e653bc042f7d792853695225ebd647dd67b90449aa95c9', X'8414a5af80ff5b94248db8d6489e65ca', '3', '', '2275-11-06 09:00:04.004');
INSERT INTO {namespace}_receipts VALUES ('default', X'a972634b56a8601968b621e3b6114fe3', X'00074323cecaff326275110cf9231e9f96972f7773ff3a19d7840f29c60bd623', X'8414a5af80ff5b94248db8d6489e65ca', '3', '', '2275-11-06 09:00:03.003');
INSERT INTO {namespace}_receipts VALUES ('outlet.eu', X'a972634b56a8601968b621e3b6114fe3', X'8ae159f74b684fa7e019dc251b2f58f49f7a4b12a8cc4d487681dbc113c1a479', X'4ac68defac414d9b9d50294ef46860e6', '2', '', '2275-11-06 09:00:02.002');
CREATE TABLE `{namespace}_stock` (
  `tenant` varbinary(64) NOT NULL,
  `sku` varbinary(128) NOT NULL,
  `on_hand` bigint NOT NULL,
  `reserved` bigint NOT NULL,
  `limit_per_customer` bigint NOT NULL,
  `limit_since` bigint unsigned NOT NULL COMMENT 'the event that introduced the limit',
  `since` bigint unsigned NOT NULL COMMENT 'the event that created the item',
  `trimmed_on_hand` bigint NOT NULL COMMENT 'the sum of the deltas that retention has removed',
  `trimmed_reserved` bigint NOT NULL,
  PRIMARY KEY (`tenant`,`sku`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_stock VALUES ('default', 'mug', '93', '15', '0', '0', '1', '0', '0');
INSERT INTO {namespace}_stock VALUES ('default', X'e88cb62022412f422220353025205c207b787d27', '8', '1', '3', '2', '2', '0', '0');
INSERT INTO {namespace}_stock VALUES ('outlet.eu', 'mug', '48', '4', '9', '1', '1', '48', '3');
CREATE TABLE `{namespace}_tallies` (
  `tenant` varbinary(64) NOT NULL,
  `sku` varbinary(128) NOT NULL,
  `customer_id` varbinary(128) NOT NULL,
  `limit_since` bigint unsigned NOT NULL COMMENT 'the units count only while the item has the same limit_since',
  `units` bigint NOT NULL,
  PRIMARY KEY (`tenant`,`sku`,`customer_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_tallies VALUES ('default', X'e88cb62022412f422220353025205c207b787d27', 'c1', '2', '1');
INSERT INTO {namespace}_tallies VALUES ('default', X'e88cb62022412f422220353025205c207b787d27', 'c2', '2', '2');
INSERT INTO {namespace}_tallies VALUES ('outlet.eu', 'mug', 'c1', '1', '5');
INSERT INTO {namespace}_tallies VALUES ('outlet.eu', 'mug', 'c2', '1', '1');
CREATE TABLE `{namespace}_tenants` (
  `tenant` varbinary(64) NOT NULL,
  `version` bigint unsigned NOT NULL,
  `commits` varbinary(512) NOT NULL COMMENT 'the random IDs of the latest commits, newest first',
  `last_event` bigint unsigned NOT NULL,
  `trimmed_event` bigint unsigned NOT NULL COMMENT 'the newest event that retention has removed',
  `trimmed_stamp` bigint unsigned NOT NULL,
  PRIMARY KEY (`tenant`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_tenants VALUES ('default', '22', X'50a6e43b40e54d6413bc5f022a12a860e4cffb4d835a548e2c664409cbc3e5445c2bdbee0c767165fecdb571685dbd9cedff7e55d170c6829b39ab9e42f1c01293a7d3bb18c89801078943d221f7e40dc0bd15bf0060dca5bcdcc7d24f1785e3e670b9284f93fd816d9f1cde5f6d8551557d74219c0bbf15cba050f57d5f49e933d8a5850b9356ac26c28dac62aadd6edd7fdfdc78214df88ff529a8197d16acbbfc13882eda24b14ac1b5daf76109c2', '22', '0', '0');
INSERT INTO {namespace}_tenants VALUES ('outlet.eu', '9', X'6f4779ad619a2573875a8c93842447a262fbc4e6db2a4901b060ef758fa8255a4f71034e614d38f14066e55b9a5853be2ff902e7d49708cebd74715c7ca0d8e0b86a45402b011aec', '8', '6', '7966566918361188224');
