// Package setup runs the combinations of store and lock that a benchmark
// compares, each as child processes on data of its own.
package setup

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Settings are the values of `orderd serve` flags, by the flags' names.
type Settings map[string]string

// A Setup is a backend, and the lock that is put over it, if any.
type Setup struct {
	Name string

	backend, lock string
	oneLockNode   bool
}

var all = []Setup{
	{Name: "memory", backend: "memory"},
	{Name: "embedded", backend: "embedded"},
	{Name: "redis", backend: "redis"},
	{Name: "mysql", backend: "mysql"},
	{Name: "postgres", backend: "postgres"},
	{Name: "etcd", backend: "etcd"},
	{Name: "redis+redlock", backend: "redis", lock: "redlock"},
	{Name: "redis+setnx", backend: "redis", lock: "redlock", oneLockNode: true},
	{Name: "redis+etcd", backend: "redis", lock: "etcd"},
	{Name: "mysql+redlock", backend: "mysql", lock: "redlock"},
	{Name: "mysql+etcd", backend: "mysql", lock: "etcd"},
	{Name: "postgres+redlock", backend: "postgres", lock: "redlock"},
	{Name: "postgres+etcd", backend: "postgres", lock: "etcd"},
}

// addressFlags says which flag locates the server of a backend or lock.
var addressFlags = map[string]string{
	"redis":    "redis-url",
	"mysql":    "mysql-dsn",
	"postgres": "postgres-url",
	"etcd":     "etcd-endpoints",
	"redlock":  "redlock-nodes",
}

// Names lists the setups.
func Names() []string {
	names := make([]string, len(all))
	for i, s := range all {
		names[i] = s.Name
	}
	return names
}

// Choose returns the named setups, and checks that given locates their servers.
// The name "all" stands for every setup, and no name for those that need no server.
func Choose(names []string, given Settings) ([]Setup, error) {
	if slices.Equal(names, []string{"all"}) {
		names = Names()
	} else if len(names) == 0 {
		names = []string{"memory", "embedded"}
	}
	var chosen []Setup
	for i, name := range names {
		at := slices.Index(Names(), name)
		if at < 0 {
			return nil, fmt.Errorf("there is no setup %q: choose from %s, or write all alone",
				name, strings.Join(Names(), ", "))
		}
		if slices.Contains(names[:i], name) {
			return nil, fmt.Errorf("the setup %s is listed twice: name it once", name)
		}
		if flag := all[at].missing(given); flag != "" {
			return nil, fmt.Errorf("the setup %s needs a server: pass --%s", name, flag)
		}
		chosen = append(chosen, all[at])
	}
	return chosen, nil
}

// OneProcess reports whether the store lives in the process, so that instances cannot share it.
func (s Setup) OneProcess() bool { return addressFlags[s.backend] == "" }

func (s Setup) missing(given Settings) (flag string) {
	settings := s.settings(given)
	for _, part := range []string{s.backend, s.lock} {
		if flag := addressFlags[part]; flag != "" && settings[flag] == "" {
			return flag
		}
	}
	return ""
}

// settings returns the given settings with the setup's own laid over them.
func (s Setup) settings(given Settings) Settings {
	settings := Settings{}
	maps.Copy(settings, given)
	settings["backend"] = s.backend
	if s.lock != "" {
		settings["lock"] = s.lock
	}
	if s.oneLockNode {
		settings["redlock-nodes"], _, _ = strings.Cut(given["redlock-nodes"], ",")
	}
	return settings
}
