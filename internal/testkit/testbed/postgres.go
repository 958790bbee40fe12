package testbed

import (
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	_ "github.com/jackc/pgx/v5/stdlib" // It registers the driver.
)

// postgresAccess lets the superuser in without a password, and other users with theirs.
const postgresAccess = `host all,replication postgres 127.0.0.1/32 trust
host all all 127.0.0.1/32 scram-sha-256
`

// PostgresServer is one PostgreSQL server.
type PostgresServer struct {
	*Process
	Addr string  // host:port
	URL  string  // of the superuser
	DB   *sql.DB // connects afresh for each statement, so that it outlives a restart
}

// Postgres starts a server with default durability, whose database sorts text as English does.
// Settings, such as "fsync = off", override the defaults.
func Postgres(t TB, settings ...string) *PostgresServer {
	t.Helper()
	return startPostgres(t, initPostgres(t), settings)
}

// PostgresWithTLS is Postgres for a server that offers TLS with the certificate.
func PostgresWithTLS(t TB, certs CertFiles) *PostgresServer {
	t.Helper()
	data := initPostgres(t)
	for name, path := range map[string]string{"server.crt": certs.Cert, "server.key": certs.Key, "ca.crt": certs.CA} {
		pem, err := os.ReadFile(path)
		must(t, err)
		writeForServer(t, filepath.Join(data, name), string(pem))
	}
	return startPostgres(t, data, []string{"ssl = on", "ssl_ca_file = 'ca.crt'"})
}

// PostgresWithStandby starts a primary whose commits wait for its standby.
func PostgresWithStandby(t TB) (primary, standby *PostgresServer) {
	t.Helper()
	original, copied := initPostgres(t), initPostgres(t) // Both are copies of one template.
	writeForServer(t, filepath.Join(copied, "standby.signal"), "")
	primary = startPostgres(t, original, []string{"synchronous_standby_names = '*'", "wal_keep_size = 1GB"})
	standby = startPostgres(t, copied, []string{"primary_conninfo = '" + primary.URL + "'", "wal_retrieve_retry_interval = 100ms"})
	Await(t, "the standby to catch up", func() error {
		return primary.DB.QueryRow("SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'").Scan(new(int))
	})
	return primary, standby
}

// Exec runs statements as the superuser.
func (s *PostgresServer) Exec(statements string) {
	s.t.Helper()
	_, err := s.DB.Exec(statements)
	must(s.t, err)
}

// Promote makes a standby the primary, and waits until it takes writes.
func (s *PostgresServer) Promote() {
	s.t.Helper()
	s.Exec("SELECT pg_promote()")
}

// PostgresURLOf returns the superuser's URL for servers at the addresses.
func PostgresURLOf(addrs ...string) string {
	return "postgres://postgres@" + strings.Join(addrs, ",") + "/postgres?sslmode=disable"
}

func initPostgres(t TB) (data string) {
	t.Helper()
	initdb := resolved(t, "initdb")
	version, err := output(exec.Command(initdb, "--version"))
	must(t, err)
	data = serverDir(t)
	copyTemplate(t, data, initdb+version, func(dir string) {
		made := serverDir(t) // The server's user may be unable to enter the checkout.
		runAsServer(t, initdb, "--pgdata", made, "--username=postgres", "--auth=trust", "--no-sync",
			"--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en")
		must(t, os.CopyFS(dir, os.DirFS(made)))
	})
	must(t, filepath.WalkDir(data, func(path string, _ fs.DirEntry, err error) error {
		giveToServer(t, path)
		return err
	}))
	writeForServer(t, filepath.Join(data, "pg_hba.conf"), postgresAccess)
	return data
}

func startPostgres(t TB, data string, settings []string) *PostgresServer {
	t.Helper()
	addr := FreeAddr(t)
	writeForServer(t, filepath.Join(data, "postgresql.conf"), strings.Join(append([]string{
		"listen_addresses = '" + loopback + "'",
		"port = " + portOf(addr),
		"unix_socket_directories = ''",
		"dynamic_shared_memory_type = mmap", // Other kinds outlast a server that is killed.
	}, settings...), "\n"))
	s := &PostgresServer{Addr: addr, URL: PostgresURLOf(addr)}
	s.Process = Start(t, Command{
		Path: resolved(t, "postgres"), Args: []string{"-D", data}, Dir: data,
		User: serverUser(), Forks: true,
		Ready: logged("database system is ready to accept"),
	})
	var err error
	s.DB, err = sql.Open("pgx", s.URL)
	must(t, err)
	s.DB.SetMaxIdleConns(0)
	t.Cleanup(s.shutDown)
	return s
}

// shutDown lets the server remove its shared memory.
func (s *PostgresServer) shutDown() {
	_ = s.DB.Close()
	if s.Running() {
		s.Resume()
		s.Signal(syscall.SIGQUIT)
		s.Wait()
	}
}

// PgBouncerServer is a pooler in transaction mode.
type PgBouncerServer struct {
	*Process
	Addr string // host:port
	URL  string

	config string
}

// PgBouncer starts a pooler that hands the given number of connections to a server from one transaction to the next.
func PgBouncer(t TB, server *PostgresServer, connections int) *PgBouncerServer {
	t.Helper()
	addr, dir := FreeAddr(t), serverDir(t)
	b := &PgBouncerServer{Addr: addr, URL: PostgresURLOf(addr), config: filepath.Join(dir, "pgbouncer.ini")}
	writeForServer(t, b.config, fmt.Sprintf(`[databases]
postgres = host=%[1]s port=%[2]s user=postgres
[pgbouncer]
listen_addr = %[1]s
listen_port = %[3]s
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
default_pool_size = %[4]d
max_client_conn = 500
log_connections = 0
log_disconnections = 0
`, loopback, portOf(server.Addr), portOf(addr), connections))
	b.Process = Start(t, Command{
		Path: resolved(t, "pgbouncer"), Args: []string{b.config}, Dir: dir, User: serverUser(), Ready: logged("process up"),
	})
	return b
}

// Redirect leads later transactions to another server, while the clients stay connected.
func (b *PgBouncerServer) Redirect(from, to *PostgresServer) {
	b.t.Helper()
	config, err := os.ReadFile(b.config)
	must(b.t, err)
	writeForServer(b.t, b.config, strings.Replace(string(config), "port="+portOf(from.Addr), "port="+portOf(to.Addr), 1))
	earlier := len(b.Log())
	b.Signal(syscall.SIGHUP)
	Await(b.t, "PgBouncer to reload", func() error { return contains(b.Log()[earlier:], "SIGHUP") })
}

// resolved returns a program's own path, since the folder of a link to it may be closed to the server's user.
func resolved(t TB, name string) string {
	t.Helper()
	path, err := filepath.EvalSymlinks(Program(t, name))
	must(t, err)
	return path
}

// serverUser returns nil, or nobody in place of root, as whom PostgreSQL and PgBouncer refuse to run.
func serverUser() *syscall.Credential {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return nil
	}
	return &syscall.Credential{Uid: nobody, Gid: nobody}
}

// serverDir is not a folder of the test, which only its own user can enter.
func serverDir(t TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "orderd-postgres-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	giveToServer(t, dir)
	return dir
}

func writeForServer(t TB, path, text string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(text), 0o600))
	giveToServer(t, path)
}

func giveToServer(t TB, path string) {
	t.Helper()
	if user := serverUser(); user != nil {
		must(t, os.Chown(path, int(user.Uid), int(user.Gid)))
	}
}

func runAsServer(t TB, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Credential: serverUser()}
	_, err := output(cmd)
	must(t, err)
}
