package setup

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/tools/bench/subprocess"
	"github.com/orderd/orderd/internal/tools/config"
)

const (
	startTimeout = time.Minute
	stopTimeout  = 15 * time.Second
	pollInterval = 20 * time.Millisecond
	logTailSize  = 2048
)

// An instance is one `orderd serve`, or one process of a recipe.
type instance struct {
	url    *url.URL
	cmd    *exec.Cmd
	log    tail // It may be read once exited is closed.
	exited chan struct{}
}

// start returns an instance that is ready, or leaves no process behind.
func start(ctx context.Context, executable, command string, settings Settings) (*instance, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	in := &instance{
		url:    &url.URL{Scheme: "http", Host: address},
		cmd:    exec.Command(executable, command, "--listen", address),
		exited: make(chan struct{}),
	}
	in.cmd.Env = environment(settings)
	in.cmd.SysProcAttr = subprocess.EndWithParent()
	in.cmd.Stdout, in.cmd.Stderr = &in.log, &in.log
	started := make(chan error)
	go in.run(started)
	if err := <-started; err != nil {
		return nil, err
	}
	if err := in.awaitReady(ctx); err != nil {
		in.kill()
		return nil, err
	}
	return in, nil
}

// run keeps its thread for as long as the child lives, because Linux ties the child to that thread.
func (in *instance) run(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(in.exited)
	err := in.cmd.Start()
	started <- err
	if err == nil {
		_ = in.cmd.Wait() // The outcome is in cmd.ProcessState.
	}
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// environment carries the settings, since other users can read a process's
// arguments. It drops our own ORDERD_ variables, which may describe a live service.
func environment(settings Settings) []string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, config.VariablePrefix) })
	for flag, value := range settings {
		env = append(env, config.Variable(flag)+"="+value)
	}
	return env
}

func (in *instance) awaitReady(ctx context.Context) error {
	deadline := time.Now().Add(startTimeout)
	for !in.ready() {
		if in.ended() {
			return fmt.Errorf("the service did not start: %s", in.log.lastLine())
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the service was not ready after %v: check its servers", startTimeout)
		}
		if pause.For(ctx, pollInterval) != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}

var prober = &http.Client{Timeout: 2 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}

func (in *instance) ready() bool {
	response, err := prober.Get(in.url.JoinPath("readyz").String())
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func (in *instance) ended() bool {
	select {
	case <-in.exited:
		return true
	default:
		return false
	}
}

// stop waits until the process is gone. It returns an error if that had happened unasked.
func (in *instance) stop() error {
	if in.ended() {
		return fmt.Errorf("an instance ended during the run (%v): %s", in.cmd.ProcessState, in.log.lastLine())
	}
	_ = in.cmd.Process.Signal(syscall.SIGTERM) // If this fails, the kill follows.
	select {
	case <-in.exited:
	case <-time.After(stopTimeout):
		in.kill()
	}
	return nil
}

func (in *instance) kill() {
	_ = in.cmd.Process.Kill() // This fails only if the process has ended already.
	<-in.exited
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-logTailSize):]
	return len(p), nil
}

func (t *tail) lastLine() []byte {
	text := bytes.TrimSpace(*t)
	line := text[bytes.LastIndexByte(text, '\n')+1:]
	return bytes.TrimPrefix(line, []byte("orderd: "))
}
