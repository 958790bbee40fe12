package testbed

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
)

// signalForks signals the server's own children until each is in one of the states, as ps writes them.
// The server must be stopped, so that it makes no more. They lead process groups of their own, and are out of reach of one signal.
func (p *Process) signalForks(signal syscall.Signal, states string) {
	p.t.Helper()
	if !p.command.Forks {
		return
	}
	Await(p.t, "the children of "+p.name()+" to get "+signal.String(), func() (pending error) {
		table, err := output(exec.Command(Program(p.t, "ps"), "-A", "-o", "pid=", "-o", "ppid=", "-o", "state="))
		must(p.t, err)
		for line := range strings.Lines(table) {
			var pid, parent int
			var state string
			if _, err := fmt.Sscan(line, &pid, &parent, &state); err != nil {
				return err
			}
			if parent == p.PID() && !strings.Contains(states, state[:1]) {
				_ = syscall.Kill(pid, signal) // This fails only if it has ended meanwhile.
				pending = fmt.Errorf("process %d is in state %s", pid, state)
			}
		}
		return pending
	})
}
