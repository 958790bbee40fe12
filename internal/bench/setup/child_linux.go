package setup

import "syscall"

// childAttributes keep the terminal's Ctrl-C from the child, which we stop
// ourselves, and have the kernel end it if we are killed outright.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
