// Package baseurl reads the address of a running service.
package baseurl

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
)

// Parse reads an address, which may end in a base path. The error never quotes raw, since that may hold a secret.
func Parse(raw string) (*url.URL, error) {
	base, err := url.Parse(raw)
	switch {
	case !strings.Contains(raw, "://"), err == nil && base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("the address must begin with http:// or https://")
	case err != nil, base.Hostname() == "":
		return nil, errors.New("the address cannot be read: write it as http://HOST:PORT")
	case base.User != nil:
		return nil, errors.New("the address holds a user or password: leave them out")
	case strings.ContainsAny(raw, "?#"):
		return nil, errors.New("the address holds a ? or #: leave out all from there on")
	}
	if _, err := strconv.ParseUint(base.Port(), 10, 16); errors.Is(err, strconv.ErrRange) {
		return nil, errors.New("the address has a port above 65535")
	}
	return base, nil
}
