package main

import (
	"net/http"
	"net/http/pprof"
	"runtime"
	"time"

	"github.com/orderd/orderd/internal/serving/httpapi"
	"github.com/orderd/orderd/internal/tools/dump"
)

// adminHandler also turns on the mutex and block profiles, which cost a little.
func (s *server) adminHandler() http.Handler {
	runtime.SetMutexProfileFraction(100)
	runtime.SetBlockProfileRate(int(10 * time.Millisecond))

	mux := http.NewServeMux()
	mux.Handle("GET "+dump.Path, dump.Handler(s.backend))
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	// There is no cmdline, because flags can hold passwords.

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !httpapi.IsLocal(r) {
			http.Error(w, "the admin address answers only to localhost and loopback addresses, and to no proxy", http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	})
}
