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
  PRIMARY KEY (`id`),
  KEY `by_status` (`namespace`,`status`,`next_attempt_at`),
  KEY `by_biz_id` (`biz_id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO compensation_task VALUES ('1', '{namespace}', 'outlet.eu', 'stock_mismatch', 'mug', '', '', 'SUCCESS', '0', 'the store has 48 on hand, 4 reserved and a limit of 9, and the mirror 0 on hand, 4 reserved and a limit of 9', '', '2026-12-25 21:31:21.008', '2026-12-25 21:31:21.008');
CREATE TABLE `{namespace}_mirror_bookmarks` (
  `tenant` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `seq` bigint unsigned NOT NULL COMMENT 'the last event applied',
  `stamp` bigint unsigned NOT NULL,
  `trimmed` bigint unsigned NOT NULL COMMENT 'the last event that retention was seen to remove',
  `stock_after` varchar(128) COLLATE utf8mb4_bin NOT NULL COMMENT 'where the rolling check goes on',
  `orders_before` bigint unsigned NOT NULL,
  `copying_stock` tinyint(1) NOT NULL COMMENT 'the check is filling in what the feed cannot supply',
  `copying_orders` tinyint(1) NOT NULL,
  PRIMARY KEY (`tenant`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_mirror_bookmarks VALUES ('default', '22', '16078877518329887616', '0', '', '0', '0', '0');
INSERT INTO {namespace}_mirror_bookmarks VALUES ('outlet.eu', '8', '11949850377541782336', '6', '', '0', '0', '0');
CREATE TABLE `{namespace}_mirror_commits` (
  `tenant` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `seq` bigint unsigned NOT NULL COMMENT 'the last event that was read of the commit',
  `stamp` bigint unsigned NOT NULL,
  `at` datetime(3) NOT NULL,
  PRIMARY KEY (`tenant`,`seq`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_mirror_commits VALUES ('default', '1', '13625590535533232448', '2026-01-05 09:00:01.001');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '2', '8804436997356913280', '2026-01-05 09:00:02.002');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '3', '3983283459180594112', '2026-01-05 09:00:03.003');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '4', '17608873994713826560', '2026-01-05 09:00:04.004');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '5', '12787720456537507392', '2026-01-05 09:00:05.005');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '6', '7966566918361188224', '2026-01-05 09:00:06.006');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '7', '3145413380184869056', '2026-01-05 09:00:07.007');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '8', '16771003915718101504', '2026-01-05 09:00:08.008');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '9', '11949850377541782336', '2026-01-05 09:00:09.009');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '10', '7128696839365463168', '2026-01-05 09:00:10.010');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '11', '2307543301189144000', '2026-01-05 09:00:11.011');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '12', '15933133836722376448', '2026-01-05 09:00:12.012');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '13', '11111980298546057280', '2026-01-05 09:00:13.013');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '14', '6290826760369738112', '2026-01-05 09:00:14.014');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '15', '1469673222193418944', '2026-01-05 09:00:15.015');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '16', '8112310599968699392', '2026-01-05 10:00:16.016');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '17', '3291157061792380224', '2026-01-05 10:00:17.017');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '18', '16916747597325612672', '2026-01-05 10:00:18.018');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '19', '12095594059149293504', '2026-01-05 10:00:19.019');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '20', '7274440520972974336', '2026-01-05 10:00:20.020');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '21', '2453286982796655168', '2026-01-05 10:00:21.021');
INSERT INTO {namespace}_mirror_commits VALUES ('default', '22', '16078877518329887616', '2026-01-05 10:00:22.022');
INSERT INTO {namespace}_mirror_commits VALUES ('outlet.eu', '7', '16771003915718101504', '2026-01-05 09:00:08.008');
INSERT INTO {namespace}_mirror_commits VALUES ('outlet.eu', '8', '11949850377541782336', '2026-01-05 09:00:09.009');
CREATE TABLE `{namespace}_mirror_forks` (
  `id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `tenant` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `last_kept_event` bigint unsigned NOT NULL,
  `last_read_event` bigint unsigned NOT NULL,
  `unmirrored_from` datetime(3) DEFAULT NULL COMMENT 'writes in this span may be gone without a trace',
  `unmirrored_until` datetime(3) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `{namespace}_mirror_migrations` (
  `id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `version_id` bigint NOT NULL,
  `is_applied` tinyint(1) NOT NULL,
  `tstamp` datetime DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
INSERT INTO {namespace}_mirror_migrations VALUES ('1', '0', '1', '2026-12-25 21:31:20');
INSERT INTO {namespace}_mirror_migrations VALUES ('2', '1', '1', '2026-12-25 21:31:20');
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
  PRIMARY KEY (`tenant`,`seq`,`id`),
  KEY `by_id` (`id`),
  KEY `by_last_event` (`tenant`,`last_event`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_mirror_orders VALUES ('default', '3', '8414a5af80ff5b94248db8d6489e65ca', 'c1', '', 'paid', '2', '1099511630276', 'EUR', X'5b7b22736b75223a226d7567222c227175616e74697479223a322c22756e69745f7072696365223a313235307d2c7b22736b75223a22e88cb6205c22412f425c2220353025205c5c207b787d27222c227175616e74697479223a312c22756e69745f7072696365223a313039393531313632373737362c226c696d69745f73696e6365223a327d5d', X'7b226e6f7465223a2274776f5c6e6c696e6573205c75303033635c75303032365c753030336520f09f8e815c7530303030227d', '600', '2', '2026-01-05 09:00:03.003', '2026-01-05 09:00:04.004', NULL, '2026-01-05 09:00:04.004', 'p-1', '4', '0', '0');
INSERT INTO {namespace}_mirror_orders VALUES ('default', '6', '485e1bc49f67f349a39bba21dc3f272f', 'c2', 'shipped', 'shipped', '3', '0', '', X'5b7b22736b75223a22e88cb6205c22412f425c2220353025205c5c207b787d27222c227175616e74697479223a322c22756e69745f7072696365223a302c226c696d69745f73696e6365223a327d5d', '{}', '900', '0', '2026-01-05 09:00:06.006', '2026-01-05 09:00:08.008', NULL, '2026-01-05 09:00:07.007', '', '8', '0', '0');
INSERT INTO {namespace}_mirror_orders VALUES ('default', '9', '05efc112a473dcb54112d065f8ad5758', 'c2', 'completed', 'completed', '4', '0', '', '[{"sku":"mug","quantity":4,"unit_price":0}]', '{}', '900', '0', '2026-01-05 09:00:09.009', '2026-01-05 09:00:12.012', NULL, '2026-01-05 09:00:10.010', '', '12', '0', '0');
INSERT INTO {namespace}_mirror_orders VALUES ('default', '13', 'c616b081b267b60329bc81e8be56aa7a', 'c1', 'cancelled', 'cancelled', '2', '0', '', X'5b7b22736b75223a22e88cb6205c22412f425c2220353025205c5c207b787d27222c227175616e74697479223a312c22756e69745f7072696365223a302c226c696d69745f73696e6365223a327d5d', '{}', '900', '0', '2026-01-05 09:00:13.013', '2026-01-05 09:00:14.014', NULL, NULL, '', '14', '0', '0');
INSERT INTO {namespace}_mirror_orders VALUES ('default', '15', '11f2448468f7b6f06fdf432376898d01', 'c3', 'expired', 'expired', '2', '0', '', '[{"sku":"mug","quantity":5,"unit_price":0}]', '{}', '900', '0', '2026-01-05 09:00:15.015', '2026-01-05 10:00:16.016', NULL, NULL, '', '16', '0', '0');
INSERT INTO {namespace}_mirror_orders VALUES ('default', '17', '99432a900127ba8e59e7002a95768b3b', 'c3', 'paying', 'paying', '2', '0', '', '[{"sku":"mug","quantity":6,"unit_price":0}]', '{}', '900', '0', '2026-01-05 10:00:17.017', '2026-01-05 10:00:18.018', '2026-01-05 10:15:17.017', NULL, '', '18', '0', '0');
INSERT INTO {namespace}_mirror_orders VALUES ('default', '19', '49d77b7a9d499a3947e7ae385c5d7298', 'c1', 'created', 'created', '2', '0', '', '[{"sku":"mug","quantity":7,"unit_price":0}]', '{}', '900', '0', '2026-01-05 10:00:19.019', '2026-01-05 10:00:20.020', '2026-01-05 11:00:20.020', NULL, '', '20', '0', '0');
INSERT INTO {namespace}_mirror_orders VALUES ('outlet.eu', '5', 'eee9ad4ee1e4e40d5b36ff6237545286', 'c1', 'old', 'paid', '2', '0', '', '[{"sku":"mug","quantity":3,"unit_price":0,"limit_since":1}]', '{}', '900', '0', '2026-01-05 09:00:05.005', '2026-01-05 09:00:06.006', NULL, '2026-01-05 09:00:06.006', '', '8', '0', '0');
INSERT INTO {namespace}_mirror_orders VALUES ('outlet.eu', '7', '0a1b68e1070c3bcbf6f7d6e9aa3fe460', 'c2', 'new', 'paid', '2', '0', '', '[{"sku":"mug","quantity":1,"unit_price":0,"limit_since":1}]', '{}', '900', '0', '2026-01-05 09:00:08.008', '2026-01-05 09:00:09.009', NULL, '2026-01-05 09:00:09.009', '', '8', '0', '0');
CREATE TABLE `{namespace}_mirror_stock` (
  `tenant` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `sku` varchar(128) COLLATE utf8mb4_bin NOT NULL,
  `on_hand` bigint NOT NULL,
  `reserved` bigint NOT NULL,
  `limit_per_customer` bigint NOT NULL,
  PRIMARY KEY (`tenant`,`sku`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO {namespace}_mirror_stock VALUES ('default', 'mug', '93', '15', '0');
INSERT INTO {namespace}_mirror_stock VALUES ('default', X'e88cb62022412f422220353025205c207b787d27', '8', '1', '3');
INSERT INTO {namespace}_mirror_stock VALUES ('outlet.eu', 'mug', '48', '4', '9');
