package postgres

import (
	"cmp"
	"context"
	"crypto/tls"
	"database/sql/driver"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// hostTimeout is how long one host may take to let a connection in, unless the URL has a connect_timeout.
const hostTimeout = 4 * time.Second

// The driver's own complaints quote parts of the URL, which may be the password.
var errURL = errors.New("the PostgreSQL URL is malformed, or names a file that cannot be read: " +
	"write it as postgres://user:password@host:5432/database, with the password percent-encoded")

// hosts connects to whichever of a URL's hosts is the primary. pgx would always begin with the first, and if
// that hangs, no request has the time to get past it. These begin where the last connection was made or given up.
type hosts struct {
	connectors []driver.Connector
	addrs      []string
	next       atomic.Int64
}

func parseHosts(url string, tlsConfig *tls.Config) (*hosts, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil || url == "" {
		return nil, errURL
	}
	// A named statement would be left in a session that a pooler gives to somebody else.
	config.DefaultQueryExecMode, config.DescriptionCacheCapacity = pgx.QueryExecModeCacheDescribe, 512
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, hostTimeout)
	config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsPrimary
	config.OnNotice = noteUnconfirmed
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "orderd")

	h := new(hosts)
	first := &pgconn.FallbackConfig{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}
	for ways := append([]*pgconn.FallbackConfig{first}, config.Fallbacks...); len(ways) > 0; {
		count := 1 // Some values of sslmode give a host two ways, with TLS and without.
		for count < len(ways) && ways[count].Host == ways[0].Host && ways[count].Port == ways[0].Port {
			count++
		}
		h.add(config.Copy(), ways[:count], tlsConfig)
		ways = ways[count:]
	}
	return h, nil
}

func (h *hosts) add(config *pgx.ConnConfig, ways []*pgconn.FallbackConfig, tlsConfig *tls.Config) {
	config.Host, config.Port, config.TLSConfig, config.Fallbacks = ways[0].Host, ways[0].Port, ways[0].TLSConfig, ways[1:]
	if tlsConfig != nil {
		config.TLSConfig, config.Fallbacks = tlsConfig.Clone(), nil
		config.TLSConfig.ServerName = cmp.Or(tlsConfig.ServerName, config.Host)
	}
	_, addr := pgconn.NetworkAddress(config.Host, config.Port)
	h.connectors = append(h.connectors, stdlib.GetConnector(*config))
	h.addrs = append(h.addrs, addr)
}

func (h *hosts) Connect(ctx context.Context) (driver.Conn, error) {
	var failures []error
	first, count := h.next.Load(), int64(len(h.connectors))
	for tried := range count {
		i := (first + tried) % count
		conn, err := h.connectors[i].Connect(ctx)
		if err == nil {
			h.next.Store(i)
			return conn, nil
		}
		h.next.CompareAndSwap(i, (i+1)%count)
		failures = append(failures, err)
		if ctx.Err() != nil {
			break
		}
	}
	return nil, inOneLine{errors.Join(failures...)}
}

// inOneLine is for the failure to connect, which pgx gives a line for each attempt.
type inOneLine struct{ error }

func (e inOneLine) Error() string {
	return strings.NewReplacer(":\n\t", ": ", "\n\t", "; ", "\n", "; ").Replace(e.error.Error())
}

func (e inOneLine) Unwrap() error { return e.error }

func (*hosts) Driver() driver.Driver { return stdlib.GetDefaultDriver() }

func (h *hosts) String() string { return strings.Join(h.addrs, ",") }
