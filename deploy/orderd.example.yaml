# Settings for orderd serve --config FILE. Each key is a flag of orderd serve --help,
# with _ for -. A flag or an ORDERD_* variable wins over this file.
# Relative paths start at the working folder.

listen: 127.0.0.1:8080
backend: embedded
data_dir: orderd-data
request_timeout: 5s
log_level: info
log_format: json

# An address beyond loopback needs keys. Make the file with orderd key new.
#keys_file: orderd-keys.yaml
#tls_cert: cert.pem
#tls_key: key.pem

# Behind a load balancer: on SIGTERM, fail /readyz and go on serving for this long.
#drain_delay: 10s

# Profiles and live dumps, without a key, for anyone on this machine.
#admin_listen: 127.0.0.1:8081

# Remove ended orders and their events after 90 days.
#retain: 2160h

# Webhooks connect only to public addresses, and to these. Every tenant can use them.
#webhook_allow: [10.20.0.0/16]

# Several instances share a server: set backend to postgres, mysql, redis or etcd, and give its address.
# Keep an address that has a password in a variable, such as ORDERD_MYSQL_DSN.
#redis_url: redis://127.0.0.1:6379/0
#postgres_url: postgres://orderd@127.0.0.1:5432/orderd
#mysql_dsn: orderd@tcp(127.0.0.1:3306)/orderd
#etcd_endpoints: [127.0.0.1:2379, 127.0.0.1:22379]

# Keep a copy of orders and stock in MySQL tables.
#mirror_dsn: orderd@tcp(127.0.0.1:3306)/reports
