package httpapi_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

// BenchmarkAvailability gives the rate of public availability as a share of that of /healthz. The two take
// turns, on the same connections over loopback, and the callers read no more of an answer than they must.
func BenchmarkAvailability(b *testing.B) {
	address, key := servePublicly(b)
	conns := make([]*bufio.ReadWriter, 32)
	for i := range conns {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			b.Fatal(err)
		}
		defer conn.Close()
		conns[i] = bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriter(conn))
	}
	const requestsPerTurn = 100
	turn := func(path string) time.Duration {
		request := "GET " + path + " HTTP/1.1\r\nHost: " + address + "\r\n\r\n"
		start := time.Now()
		var callers sync.WaitGroup
		for _, conn := range conns {
			callers.Go(func() {
				for range requestsPerTurn {
					if err := askBriefly(conn, request); err != nil {
						b.Error(err)
						return
					}
				}
			})
		}
		callers.Wait()
		return time.Since(start)
	}
	var health, availability time.Duration
	for b.Loop() {
		health += turn("/healthz")
		availability += turn("/v1/public/availability?sku=A&key=" + key)
	}
	b.ReportMetric(float64(b.N*len(conns)*requestsPerTurn)/availability.Seconds(), "answers/s")
	b.ReportMetric(health.Seconds()/availability.Seconds(), "of-healthz")
}

// askBriefly relies on a body that is one line.
func askBriefly(conn *bufio.ReadWriter, request string) error {
	_, _ = conn.WriteString(request) // Flush reports the error.
	if err := conn.Flush(); err != nil {
		return err
	}
	line, err := conn.ReadSlice('\n')
	if err == nil && !bytes.HasPrefix(line, []byte("HTTP/1.1 200")) {
		return fmt.Errorf("got %s", line)
	}
	for err == nil && line[0] != '{' {
		line, err = conn.ReadSlice('\n')
	}
	return err
}

// servePublicly starts the real binary with the SKU A, and returns a public key.
func servePublicly(b *testing.B) (address, key string) {
	file := filepath.Join(b.TempDir(), "keys.yaml")
	secret, secretErr := apikey.Add(file, apikey.Grant{Tenant: "shop"})
	key, keyErr := apikey.Add(file, apikey.Grant{Tenant: "shop", Public: true})
	server := testbed.Orderd(b, "--keys-file", file)
	shop, clientErr := client.New(server.URL, client.Options{APIKey: secret})
	if err := errors.Join(secretErr, keyErr, clientErr); err != nil {
		b.Fatal(err)
	}
	if _, err := shop.SetStock(b.Context(), client.StockRequest{SKU: "A", OnHand: new(int64(5))}); err != nil {
		b.Fatal(err)
	}
	return server.Addr, key
}
