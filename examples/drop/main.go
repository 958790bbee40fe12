// Drop is a storefront for a product that more people want than can have it, to copy from.
// A visitor joins the line, watches their place, is admitted and pays. docs/drop.md is its guide.
//
// It reads ORDERD_URL, ORDERD_API_KEY and ORDERD_PUBLIC_KEY. `make drop` runs it with an orderd of its own.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/orderd/orderd/client"
)

var (
	listen  = flag.String("listen", "127.0.0.1:8090", "the address of the storefront")
	units   = flag.Int64("units", 25, "how many are for sale")
	crowd   = flag.Int("crowd", 100, "how many simulated visitors join")
	opensIn = flag.Duration("opens-in", 20*time.Second, "how long it is until the sale starts")
)

func main() {
	flag.Parse()
	log.Fatal(run(context.Background()))
}

func run(ctx context.Context) error {
	listener, err := net.Listen("tcp", *listen)
	if err != nil {
		return err
	}
	s := &shop{
		orderdURL: cmp.Or(os.Getenv("ORDERD_URL"), "http://127.0.0.1:8080"),
		publicKey: os.Getenv("ORDERD_PUBLIC_KEY"),
	}
	if s.orderd, err = client.New(s.orderdURL, client.Options{APIKey: os.Getenv("ORDERD_API_KEY")}); err != nil {
		return err
	}
	if err := s.announce(ctx, *units, time.Now().Add(*opensIn)); err != nil {
		return fmt.Errorf("set the sale up: %w", err)
	}
	s.simulateCrowd(ctx, *crowd)
	log.Printf("the storefront is at http://%s", listener.Addr())
	server := &http.Server{Handler: s.handler(), ReadTimeout: 10 * time.Second}
	return server.Serve(listener)
}
