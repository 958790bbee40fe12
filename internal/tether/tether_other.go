//go:build !linux

package tether

import "syscall"

// ToParent leaves a child in its parent's process group, so that it ends with
// the terminal. Only Linux can tie a child's life to its parent's.
func ToParent() *syscall.SysProcAttr { return nil }
