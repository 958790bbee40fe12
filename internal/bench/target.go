package bench

import (
	"errors"
	"net/url"
	"strings"
	"unicode"
)

// A Target is a service to load: one or more instances on one store.
type Target struct {
	// Name labels the target's results.
	Name string
	// Instances are the base URLs. The connections are dealt out among them.
	Instances []*url.URL
	// APIKey is empty for a service that has no keys.
	APIKey string
}

// Running returns the target for a service that somebody else started.
func Running(rawURL, apiKey string) (Target, error) {
	// The errors quote neither argument, since either may hold a secret.
	base, err := url.Parse(rawURL)
	switch {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" || base.RawQuery != "":
		return Target{}, errors.New("--url is not the address of a service: write it like http://127.0.0.1:8080")
	case base.User != nil:
		return Target{}, errors.New("--url holds a user or password: pass the key with --api-key")
	case strings.ContainsFunc(apiKey, unicode.IsControl):
		return Target{}, errors.New("--api-key holds a control character: check it for a stray line break")
	}
	return Target{Name: base.Host, Instances: []*url.URL{base}, APIKey: apiKey}, nil
}
