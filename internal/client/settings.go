package client

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

// ParseURL reads the address of a service, which may end in a base path. The
// caller puts its flag's name before the error, which never quotes raw, since
// that may hold a secret.
func ParseURL(raw string) (*url.URL, error) {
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

// ParseKey returns an API key as it goes into a header, without the line end
// that one read from a file has. Its error is like that of [ParseURL].
func ParseKey(raw string) (string, error) {
	key := strings.TrimSpace(raw)
	if strings.ContainsFunc(key, unicode.IsControl) {
		return "", errors.New("the key holds a control character: check it for a stray line break")
	}
	return key, nil
}
