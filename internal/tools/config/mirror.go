package config

import (
	"github.com/spf13/pflag"

	"github.com/orderd/orderd/internal/storage/sqlstore"
)

// Mirror says where the MySQL mirror is. There is none if DSN is empty.
type Mirror struct {
	DSN            string
	TLS            ClientTLS
	MaxConnections int
}

// AddFlags declares the settings.
func (m *Mirror) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&m.DSN, "mirror-dsn", "",
		"a MySQL that keeps a copy of orders and stock, such as user:password@tcp(127.0.0.1:3306)/orderd")
	flags.IntVar(&m.MaxConnections, "mirror-max-connections", sqlstore.DefaultConnections, "the most connections to the mirror")
	m.TLS.addSQLFlags(flags, "mirror", "the mirror")
}
