package main

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/internal/process/metrics"
	"github.com/orderd/orderd/internal/process/pause"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/console"
	"github.com/orderd/orderd/internal/serving/demo"
	"github.com/orderd/orderd/internal/serving/fair"
	"github.com/orderd/orderd/internal/serving/httpapi"
	"github.com/orderd/orderd/internal/serving/mirror"
	"github.com/orderd/orderd/internal/serving/operator"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/tools/config"
)

// What a slow or stalled client is allowed.
const (
	headerTimeout  = 5 * time.Second
	readTimeout    = 10 * time.Second
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 40 << 10 // A read can name 100 SKUs of 128 bytes, with every byte escaped.
)

// A server is all that orderd serve runs. Wire builds its fields in this order,
// so a busy port is found before any store is touched.
type server struct {
	settings  *config.Serve
	keys      *apikey.Ring
	guard     *webhook.Guard
	listeners *listeners
	backend   backend
	mirror    *mirror.Mirror // nil if there is none
	demo      *demo.Shop     // likewise
	service   *app.Service
	operator  *operator.Operator
	webhooks  *webhook.Service
	metrics   http.Handler
}

// run serves until ready has ended and the drain delay has passed, and then lets the requests in flight finish.
func (s *server) run(ready context.Context, hangups <-chan os.Signal) error {
	ctx, stop := context.WithCancel(context.WithoutCancel(ready))
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	start := func(loop func(context.Context)) {
		group.Go(func() error {
			loop(ctx)
			return nil
		})
	}
	start(func(ctx context.Context) {
		s.awaitDrain(ctx, ready)
		stop()
	})
	start(func(ctx context.Context) { s.reloadKeys(ctx, hangups) })
	start(s.service.Run)
	start(s.operator.Run)
	start(s.webhooks.Run)
	if s.keys != nil {
		start(s.keys.Follow)
	}
	if s.demo != nil {
		start(func(ctx context.Context) { s.demo.Run(ctx, s.service) })
	}
	if s.mirror != nil {
		start(s.mirror.Run)
	}

	longestRequest := readTimeout + s.settings.RequestTimeout
	api := &http.Server{
		Handler: console.Around(httpapi.New(s.service, httpapi.Options{
			Keys: s.keys, Metrics: s.metrics, Ready: ready, Serving: ctx, Timeout: s.settings.RequestTimeout,
			Operator: s.operator, Webhooks: s.webhooks, AccessLog: s.settings.AccessLog,
			RateLimit: s.settings.RateLimit, PublicRateLimit: s.settings.PublicRateLimit,
		})),
		ConnContext: fair.WithConn,
		ReadTimeout: readTimeout, WriteTimeout: longestRequest + app.MaxWait,
	}
	group.Go(func() error { return serveHTTP(ctx, api, s.listeners.api, longestRequest) })
	if s.listeners.admin != nil {
		slog.Info("the admin address is open", "url", "http://"+s.listeners.admin.Addr().String())
		admin := &http.Server{Handler: s.adminHandler()}
		group.Go(func() error { return serveHTTP(ctx, admin, s.listeners.admin, time.Second) })
	}

	address := s.listeners.scheme + "://" + s.listeners.api.Addr().String()
	slog.Info("the console is open", "url", address+console.Path)
	slog.Info("orderd is serving", "url", address, "backend", s.settings.Store.Backend, "version", version())
	defer slog.Info("orderd has stopped")
	return group.Wait()
}

// awaitDrain gives a load balancer the time to see /readyz fail before the listener closes.
func (s *server) awaitDrain(ctx, ready context.Context) {
	select {
	case <-ctx.Done():
		return
	case <-ready.Done():
	}
	if s.settings.DrainDelay > 0 {
		slog.Info("orderd is draining: /readyz fails, and requests are still served", "delay", s.settings.DrainDelay)
		_ = pause.For(ctx, s.settings.DrainDelay) // It ends early only if a listener has failed.
	}
}

func serveHTTP(ctx context.Context, server *http.Server, listener net.Listener, grace time.Duration) error {
	server.ReadHeaderTimeout = headerTimeout
	server.IdleTimeout = idleTimeout
	server.MaxHeaderBytes = maxHeaderBytes
	server.ErrorLog = slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

func (s *server) reloadKeys(ctx context.Context, hangups <-chan os.Signal) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-hangups:
		}
		if s.keys == nil {
			slog.Warn("SIGHUP reads the keys file again, and --keys-file is not set")
			continue
		}
		count, revoked, err := s.keys.Reload()
		if err != nil {
			metrics.KeysReloadFailed.Record(ctx, 1)
			slog.Error("the keys stay as they were", "error", err)
		} else {
			metrics.KeysReloadFailed.Record(ctx, 0)
			s.operator.DisableWebhooksOf(ctx, revoked)
			slog.Info("read the keys file again", "keys", count)
		}
	}
}
