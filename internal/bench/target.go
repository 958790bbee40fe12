package bench

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/orderd/orderd/internal/client"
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
	base, err := client.ParseURL(rawURL)
	if err != nil {
		return Target{}, fmt.Errorf("--url: %w", err)
	}
	if strings.ContainsFunc(apiKey, unicode.IsControl) {
		return Target{}, errors.New("--api-key holds a control character: check it for a stray line break")
	}
	return Target{Name: base.Host, Instances: []*url.URL{base}, APIKey: apiKey}, nil
}
