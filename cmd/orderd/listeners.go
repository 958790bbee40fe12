package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"syscall"

	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/fair"
	"github.com/orderd/orderd/internal/serving/httpapi"
	"github.com/orderd/orderd/internal/tools/config"
)

type listeners struct {
	api    net.Listener
	scheme string
	admin  net.Listener // nil if it is off
}

func openListeners(c *config.Serve, keys *apikey.Ring) (*listeners, func(), error) {
	serverTLS, err := c.TLS()
	if err != nil {
		return nil, nil, err
	}
	beyondLoopback := "anyone who reached it could place orders: " +
		"make a key with orderd key new and set --keys-file, or listen on 127.0.0.1"
	if keys.Required() {
		beyondLoopback = ""
	}
	api, err := listen("--listen", c.Listen, beyondLoopback)
	if err != nil {
		return nil, nil, err
	}
	l := &listeners{api: fair.Listen(api, httpapi.MaxConnections), scheme: "http"}
	if serverTLS != nil {
		l.api = tls.NewListener(l.api, serverTLS)
		l.scheme = "https"
	}
	if c.AdminListen != "" {
		const beyondLoopback = "it hands out all data without a key: use an address such as 127.0.0.1:8081"
		l.admin, err = listen("--admin-listen", c.AdminListen, beyondLoopback)
		if err != nil {
			l.close()
			return nil, nil, err
		}
	}
	return l, l.close, nil
}

// listen refuses an address beyond loopback if it is given a reason to.
func listen(flag, address, beyondLoopback string) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, fmt.Errorf("%s %q is not an address: write a host and a port, such as 127.0.0.1:8080", flag, address)
	}
	if beyondLoopback != "" && !httpapi.LoopbackHost(address) {
		return nil, fmt.Errorf("%s %s is beyond loopback, and %s", flag, address, beyondLoopback)
	}
	l, err := net.Listen("tcp", address)
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("%s is already in use: stop what listens there, or choose another address with %s", address, flag)
	case err != nil:
		return nil, fmt.Errorf("cannot listen on %s: %w; choose another address with %s", address, err, flag)
	}
	return l, nil
}

// close may come after a server has closed them, so its errors mean nothing.
func (l *listeners) close() {
	_ = l.api.Close()
	if l.admin != nil {
		_ = l.admin.Close()
	}
}
