package testbed

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// MySQLServer is one MySQL or MariaDB server.
type MySQLServer struct {
	*Process
	Addr string // host:port
	DSN  string // root, with no password, on the database orderd
}

// MySQL starts a server with default durability and an empty database named
// orderd. extraArgs, such as "--max-connections=10", override the defaults.
func MySQL(t TB, extraArgs ...string) *MySQLServer {
	t.Helper()
	mysqld := anyProgram(t, "mariadbd", "mysqld")
	addr, dir := FreeAddr(t), t.TempDir()
	data, initFile := filepath.Join(dir, "data"), filepath.Join(dir, "init.sql")
	initMySQL(t, mysqld, data)
	must(t, os.WriteFile(initFile, []byte("CREATE DATABASE IF NOT EXISTS orderd;\n"), 0o600))

	process := Start(t, Command{
		Path: mysqld,
		Args: slices.Concat(mysqlArgs(data, dir), []string{
			"--bind-address=" + loopback,
			"--port=" + portOf(addr),
			"--socket=mysql.sock", // A full path can be too long for a socket.
			"--pid-file=mysql.pid",
			"--init-file=" + initFile,
			"--secure-file-priv=" + t.TempDir(),
			"--performance-schema=OFF",
			"--loose-mysqlx=OFF",
		}, extraArgs),
		Ready: logged("ready for connections"),
	})
	return &MySQLServer{Process: process, Addr: addr, DSN: "root@tcp(" + addr + ")/orderd"}
}

// mysqlArgs returns what initialising and serving have in common. A server
// ignores a "loose" option that belongs to another version.
func mysqlArgs(data, tmp string) []string {
	args := []string{
		"--no-defaults",
		"--datadir=" + data,
		"--tmpdir=" + tmp,
		"--loose-innodb-redo-log-capacity=32M",
		"--loose-innodb-log-file-size=16M",
		"--innodb-use-native-aio=OFF", // The kernel has too few AIO contexts for many servers.
	}
	if os.Geteuid() == 0 {
		args = append(args, "--user=root")
	}
	return args
}

func initMySQL(t TB, mysqld, data string) {
	t.Helper()
	version, err := output(exec.Command(mysqld, "--no-defaults", "--version"))
	must(t, err)
	copyTemplate(t, data, version, func(dir string) {
		program, mode := mysqld, []string{"--initialize-insecure"}
		if strings.Contains(version, "MariaDB") {
			program, mode = Program(t, "mariadb-install-db"), []string{"--auth-root-authentication-method=normal", "--skip-test-db"}
		}
		_, err := output(exec.Command(program, append(mysqlArgs(dir, t.TempDir()), mode...)...))
		must(t, err)
	})
}
