package testbed

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

const logTailLines = 40

// Command says how to run a server.
type Command struct {
	Path string
	Args []string
	// Env is the whole environment. If it is nil, the parent's is used.
	Env []string
	// Dir is the working folder. If it is empty, a temporary one is used.
	Dir string
	// User is whom the server runs as. If it is nil, that is the parent's user.
	User *syscall.Credential
	// Forks says that the server works in child processes, which must be killed and paused with it.
	Forks bool
	// Ready returns nil once the server can be used. It is polled with what the
	// server has printed since it last started.
	Ready func(log string) error
}

// Process is a server that a test can crash, freeze and restart.
type Process struct {
	t       TB
	command Command
	logPath string
	current atomic.Pointer[child]
}

// Start runs a server and waits until it is ready. The server is killed when
// the test ends, and the tail of its log is printed if the test failed.
func Start(t TB, command Command) *Process {
	t.Helper()
	if command.Dir == "" {
		command.Dir = t.TempDir()
	}
	p := &Process{t: t, command: command, logPath: filepath.Join(t.TempDir(), "log")}
	t.Cleanup(p.cleanUp)
	p.Restart()
	return p
}

// Restart kills the server if it is running, starts it on the same ports and
// data, and waits until it is ready.
func (p *Process) Restart() {
	p.t.Helper()
	p.Kill()
	log, err := os.OpenFile(p.logPath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	must(p.t, err)
	defer log.Close()
	earlier := len(p.Log())

	cmd := exec.Command(p.command.Path, p.command.Args...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = p.command.Env, p.command.Dir, log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.command.User}
	c, err := spawn(cmd)
	must(p.t, err)
	p.current.Store(c)

	Await(p.t, p.name()+" to start", func() error {
		if !c.running() {
			p.t.Fatalf("%s ended before it was ready: %v", p.name(), cmd.ProcessState)
		}
		return p.command.Ready(p.Log()[earlier:])
	})
}

// Kill sends SIGKILL, unless the server has ended, and waits until it is gone.
func (p *Process) Kill() {
	c := p.current.Load()
	if c == nil {
		return
	}
	if p.command.Forks && c.running() {
		p.stop()
		p.signalForks(syscall.SIGKILL, "Z")
	}
	c.kill()
}

// Pause freezes the server with SIGSTOP. Its connections stay open. On a busy
// machine its threads run on for a while after the signal, so Pause waits until all have stopped.
func (p *Process) Pause() {
	p.t.Helper()
	p.stop()
	p.signalForks(syscall.SIGSTOP, "TZ")
}

func (p *Process) stop() {
	p.t.Helper()
	c := p.current.Load()
	if c.paused.Swap(true) {
		return
	}
	p.Signal(syscall.SIGSTOP)
	Await(p.t, p.name()+" to stop", func() error {
		var status syscall.WaitStatus
		if pid, err := syscall.Wait4(c.cmd.Process.Pid, &status, syscall.WUNTRACED|syscall.WNOHANG, nil); pid != c.cmd.Process.Pid {
			return errors.Join(errors.New("it is still running"), err)
		}
		return nil
	})
}

// Resume lets a paused server go on.
func (p *Process) Resume() {
	p.t.Helper()
	if p.current.Load().paused.Swap(false) {
		p.signalForks(syscall.SIGCONT, "DIRSUZ")
	}
	p.Signal(syscall.SIGCONT)
}

// Signal sends a signal to the server, which must be running.
func (p *Process) Signal(signal os.Signal) {
	p.t.Helper()
	if err := p.current.Load().cmd.Process.Signal(signal); err != nil {
		p.t.Fatalf("send %q to %s: %v", signal, p.name(), err)
	}
}

// Wait waits for the server to end, and returns its exit code, or -1 if a
// signal ended it.
func (p *Process) Wait() int {
	p.t.Helper()
	c := p.current.Load()
	select {
	case <-c.exited:
	case <-time.After(patience):
		p.t.Fatalf("waited %v for %s to end", patience, p.name())
	}
	return c.cmd.ProcessState.ExitCode()
}

// PID returns the ID of the process that was started last.
func (p *Process) PID() int { return p.current.Load().cmd.Process.Pid }

// Running reports whether the server has yet to end. A paused one is running.
func (p *Process) Running() bool { return p.current.Load().running() }

// Log returns the standard output and error of every start so far.
func (p *Process) Log() string {
	p.t.Helper()
	log, err := os.ReadFile(p.logPath)
	must(p.t, err)
	return string(log)
}

func (p *Process) name() string { return filepath.Base(p.command.Path) }

func (p *Process) cleanUp() {
	p.Kill()
	if p.t.Failed() {
		lines := strings.SplitAfter(p.Log(), "\n")
		tail := strings.Join(lines[max(0, len(lines)-logTailLines):], "")
		p.t.Logf("the log of %s %s ends:\n%s", p.name(), strings.Join(p.command.Args, " "), tail)
	}
}

// logged is a readiness check that, unlike a request, works whatever password
// or TLS setting a test gives the server.
func logged(phrase string) func(string) error {
	return func(log string) error { return contains(log, phrase) }
}

func contains(text, phrase string) error {
	if !strings.Contains(text, phrase) {
		return fmt.Errorf("it has not said %q", phrase)
	}
	return nil
}
