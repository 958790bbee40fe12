package testbed

import "syscall"

// dieWithParent has the kernel kill a child when the thread that started it
// ends, so a test binary that times out or is killed leaves no server behind.
// Its own process group keeps Ctrl-C from it, so that the parent can clear up first.
func dieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}
