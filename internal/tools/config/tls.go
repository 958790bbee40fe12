package config

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"

	"github.com/spf13/pflag"
)

// ClientTLS says how orderd speaks TLS to one kind of server.
type ClientTLS struct {
	CA, Cert, Key string
	ServerName    string
	AnyName       bool

	prefix string
}

func (c *ClientTLS) addFlags(flags *pflag.FlagSet, prefix, server string) {
	c.prefix = "--" + prefix + "-tls"
	flags.StringVar(&c.CA, prefix+"-tls-ca", "", "a PEM file of the authorities that sign "+server+"'s certificate; turns TLS on")
	flags.StringVar(&c.Cert, prefix+"-tls-cert", "", "a PEM file of orderd's client certificate for "+server)
	flags.StringVar(&c.Key, prefix+"-tls-key", "", "a PEM file of that certificate's key")
	flags.StringVar(&c.ServerName, prefix+"-tls-server-name", "",
		"the name that "+server+"'s certificate must bear, in place of the address's host; turns TLS on")
}

// addSQLFlags allows for the certificates that SQL servers make for themselves, which often name no host.
func (c *ClientTLS) addSQLFlags(flags *pflag.FlagSet, prefix, server string) {
	c.addFlags(flags, prefix, server)
	flags.BoolVar(&c.AnyName, prefix+"-tls-any-name", false,
		"accept any certificate that "+c.prefix+"-ca has signed, whichever host it names")
}

// Load returns nil if nothing is set.
func (c *ClientTLS) Load() (*tls.Config, error) {
	switch {
	case c.AnyName && c.CA == "":
		// Anybody can get a certificate from the system's authorities.
		return nil, fmt.Errorf("%[1]s-any-name needs %[1]s-ca: name the server's own ca.pem", c.prefix)
	case c.AnyName && c.ServerName != "":
		return nil, fmt.Errorf("%[1]s-any-name would ignore %[1]s-server-name: set one or the other", c.prefix)
	case c.CA == "" && c.Cert == "" && c.Key == "" && c.ServerName == "":
		return nil, nil
	}
	certificates, err := loadPair(c.prefix, c.Cert, c.Key)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: certificates, ServerName: c.ServerName, MinVersion: tls.VersionTLS12}
	if c.CA != "" {
		pem, err := os.ReadFile(c.CA)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s-ca: %w", c.prefix, err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s-ca names %s, which holds no PEM certificate", c.prefix, c.CA)
		}
	}
	if c.AnyName {
		// Go has no switch for the name alone, so its whole check gives way to one of the chain.
		config.InsecureSkipVerify = true
		config.VerifyConnection = func(state tls.ConnectionState) error {
			return verifyChain(state.PeerCertificates, config.RootCAs)
		}
	}
	return config, nil
}

// verifyChain takes a server's certificates, of which a handshake ensures that there is at least one.
func verifyChain(chain []*x509.Certificate, roots *x509.CertPool) error {
	intermediates := x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}
	_, err := chain[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: intermediates})
	return err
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
