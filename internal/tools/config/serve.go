package config

import (
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/spf13/pflag"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/internal/serving/mirror"
)

// Serve holds the settings of orderd serve.
type Serve struct {
	Store Store

	Listen      string
	AdminListen string
	KeysFile    string
	TLSCert     string
	TLSKey      string
	RateLimit   float64
	AccessLog   bool
	Demo        bool

	PublicRateLimit float64

	RequestTimeout time.Duration
	DrainDelay     time.Duration
	MaxBatch       int
	StaleReads     time.Duration
	ReceiptFloor   time.Duration
	Retain         time.Duration

	WebhookAllow []string

	Mirror            Mirror
	ForgetMirror      bool
	CompensationDelay time.Duration
}

// AddFlags declares the settings.
func (s *Serve) AddFlags(flags *pflag.FlagSet) {
	s.Store.AddFlags(flags)
	flags.StringVar(&s.Listen, "listen", "127.0.0.1:8080", "the address to serve on; beyond loopback it needs --keys-file")
	flags.StringVar(&s.AdminListen, "admin-listen", "", "a loopback address for pprof and dumps; off if empty")
	flags.StringVar(&s.KeysFile, "keys-file", "", "the file of API keys; read again on SIGHUP")
	flags.StringVar(&s.TLSCert, "tls-cert", "", "a PEM file of the certificate to serve HTTPS with")
	flags.StringVar(&s.TLSKey, "tls-key", "", "a PEM file of that certificate's key")
	flags.Float64Var(&s.RateLimit, "rate-limit", 0,
		"the most requests a second that this instance takes from each tenant; off if 0")
	flags.Float64Var(&s.PublicRateLimit, "public-rate-limit", 0,
		"the same for the public routes, which count apart; as --rate-limit if 0")
	flags.BoolVar(&s.AccessLog, "access-log", false, "log a line for each request")
	flags.BoolVar(&s.Demo, "demo", false, "serve a small made-up shop from memory, to try the console")

	flags.DurationVar(&s.RequestTimeout, "request-timeout", app.DefaultTimeout, "the deadline of each request")
	flags.DurationVar(&s.DrainDelay, "drain-delay", 0, "on SIGTERM, fail /readyz and go on serving for this long; off if 0")
	flags.IntVar(&s.MaxBatch, "max-batch", app.DefaultMaxBatch, "the most requests in one commit; 1 turns gathering off")
	flags.DurationVar(&s.StaleReads, "stale-reads", 0,
		"while the store is down, show an item as last seen up to this long ago; off if 0")
	flags.DurationVar(&s.ReceiptFloor, "receipt-floor", 0, "remember idempotency keys for at least this long")
	flags.DurationVar(&s.Retain, "retain", 0, "remove ended orders and events after this long; 0 keeps everything")
	flags.StringSliceVar(&s.WebhookAllow, "webhook-allow", nil,
		"ranges beside the public ones that webhooks may connect to, such as 127.0.0.0/8")
	s.Mirror.AddFlags(flags)
	flags.BoolVar(&s.ForgetMirror, "forget-mirror", false, "the store's mirror is gone for good, so nothing need wait for it")
	flags.DurationVar(&s.CompensationDelay, "compensation-delay", mirror.DefaultDelay,
		"how old a task of the mirror is before the worker takes it")
}

// Check refuses settings that are out of range or do not go together.
func (s *Serve) Check() error {
	switch {
	case s.RequestTimeout <= 0:
		return errors.New("--request-timeout must be more than 0, such as 5s")
	case s.DrainDelay < 0:
		return errors.New("--drain-delay must not be negative; 0 turns it off")
	case !isRate(s.RateLimit):
		return errors.New("--rate-limit must be a number of requests a second, such as 100; 0 turns it off")
	case !isRate(s.PublicRateLimit):
		return errors.New("--public-rate-limit must be a number of requests a second, such as 5000; 0 makes it that of --rate-limit")
	case s.MaxBatch < 1:
		return fmt.Errorf("--max-batch must be at least 1; its default is %d", app.DefaultMaxBatch)
	case s.StaleReads < 0 || s.ReceiptFloor < 0 || s.Retain < 0:
		return errors.New("--stale-reads, --receipt-floor and --retain must not be negative; 0 turns each off")
	case s.ForgetMirror && s.Mirror.DSN != "":
		return errors.New("--forget-mirror gives up the mirror that --mirror-dsn names: leave one of them out")
	case s.CompensationDelay <= 0:
		return errors.New("--compensation-delay must be more than 0, such as 30s")
	case s.Retain > 0 && s.Retain < s.ReceiptFloor:
		return errors.New("--retain is shorter than --receipt-floor, and a retry is recognised only while its order is kept: " +
			"raise --retain")
	}
	if err := s.checkDemo(); err != nil {
		return err
	}
	return s.Store.Check()
}

func isRate(perSecond float64) bool { return perSecond >= 0 && !math.IsInf(perSecond, 0) }

// checkDemo keeps the made-up shop in memory, where it cannot mix with a real one.
func (s *Serve) checkDemo() error {
	switch {
	case !s.Demo:
		return nil
	case s.Store.Backend != Memory && s.Store.backendFlag.Changed:
		return fmt.Errorf("--demo keeps its made-up shop in memory, and --backend is %s: leave one of them out", s.Store.Backend)
	case s.Mirror.DSN != "" || s.Store.ReplayCache == Redis:
		return errors.New("--demo writes its made-up shop to no server: leave out --mirror-dsn and --replay-cache redis")
	}
	s.Store.Backend = Memory
	return nil
}

// TLS returns nil if the service speaks plain HTTP.
func (s *Serve) TLS() (*tls.Config, error) {
	certificates, err := loadPair("--tls", s.TLSCert, s.TLSKey)
	if certificates == nil {
		return nil, err
	}
	return &tls.Config{Certificates: certificates, MinVersion: tls.VersionTLS12}, nil
}
