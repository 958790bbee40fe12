package config

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"

	"github.com/spf13/pflag"
)

// ClientTLS names the files with which orderd speaks TLS to one kind of server.
type ClientTLS struct {
	CA, Cert, Key string

	prefix string
}

func (c *ClientTLS) addFlags(flags *pflag.FlagSet, prefix, server string) {
	c.prefix = "--" + prefix + "-tls"
	flags.StringVar(&c.CA, prefix+"-tls-ca", "", "a PEM file of the authorities that sign "+server+"'s certificate; turns TLS on")
	flags.StringVar(&c.Cert, prefix+"-tls-cert", "", "a PEM file of orderd's client certificate for "+server)
	flags.StringVar(&c.Key, prefix+"-tls-key", "", "a PEM file of that certificate's key")
}

// Load returns nil if no file is named.
func (c *ClientTLS) Load() (*tls.Config, error) {
	if c.CA == "" && c.Cert == "" && c.Key == "" {
		return nil, nil
	}
	certificates, err := loadPair(c.prefix, c.Cert, c.Key)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: certificates, MinVersion: tls.VersionTLS12}
	if c.CA != "" {
		pem, err := os.ReadFile(c.CA)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s-ca: %w", c.prefix, err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s-ca names %s, which holds no PEM certificate", c.prefix, c.CA)
		}
	}
	return config, nil
}

func loadPair(prefix, cert, key string) ([]tls.Certificate, error) {
	switch {
	case cert == "" && key == "":
		return nil, nil
	case cert == "" || key == "":
		return nil, fmt.Errorf("%[1]s-cert and %[1]s-key go together: set both", prefix)
	}
	pair, err := tls.LoadX509KeyPair(cert, key)
	if err != nil {
		return nil, fmt.Errorf("cannot load %[1]s-cert and %[1]s-key: %[2]w", prefix, err)
	}
	return []tls.Certificate{pair}, nil
}
