//go:build !linux

package setup

import "syscall"

// childAttributes leave the child in our process group, so that it ends with the terminal.
func childAttributes() *syscall.SysProcAttr { return nil }
