package testbed

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"runtime"
	"sync/atomic"
	"syscall"

	"github.com/orderd/orderd/internal/tools/bench/subprocess"
)

// child is one run of a program.
type child struct {
	cmd    *exec.Cmd
	exited chan struct{}
	paused atomic.Bool
}

func spawn(cmd *exec.Cmd) (*child, error) {
	attributes := cmp.Or(subprocess.EndWithParent(), new(syscall.SysProcAttr))
	if cmd.SysProcAttr != nil {
		attributes.Credential = cmd.SysProcAttr.Credential
	}
	cmd.SysProcAttr = attributes
	c := &child{cmd: cmd, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// The child dies with the thread that started it, and the runtime may
		// end any thread that this goroutine does not keep for itself.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		forking.Lock()
		err := cmd.Start()
		forking.Unlock()
		started <- err
		if err == nil {
			_ = cmd.Wait() // The outcome is in cmd.ProcessState.
		}
		close(c.exited)
	}()
	return c, <-started
}

func (c *child) running() bool {
	select {
	case <-c.exited:
		return false
	default:
		return true
	}
}

func (c *child) kill() {
	_ = c.cmd.Process.Kill() // This fails only if the child has ended already.
	<-c.exited
}

// output runs a set-up command that must succeed, and returns what it printed.
func output(cmd *exec.Cmd) (string, error) {
	var printed bytes.Buffer
	cmd.Stdout, cmd.Stderr = &printed, &printed
	c, err := spawn(cmd)
	if err != nil {
		return "", err
	}
	<-c.exited
	if !cmd.ProcessState.Success() {
		return "", fmt.Errorf("%v: %v\n%s", cmd, cmd.ProcessState, &printed)
	}
	return printed.String(), nil
}
