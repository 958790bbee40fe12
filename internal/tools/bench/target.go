package bench

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/internal/process/baseurl"
)

// A Target is a service to load: one or more instances on one store.
type Target struct {
	// Name labels the target's results.
	Name string
	// Instances are the base URLs. The connections are dealt out among them.
	Instances []*url.URL
	// APIKey is empty for a service that has no keys.
	APIKey string
	// TenantKeys has a key for each of [Plan.Tenants], if that is not 0.
	TenantKeys []string
	// Recipe says that it only stocks SKUs and takes single orders, so that nothing can be read back.
	Recipe bool
}

// Running returns the target for a service that somebody else started.
func Running(rawURL, apiKey string) (Target, error) {
	base, err := baseurl.Parse(rawURL)
	if err != nil {
		return Target{}, fmt.Errorf("--url: %w", err)
	}
	// The load sends the key by itself, so it must be one that the client would send.
	if _, err := client.New(rawURL, client.Options{APIKey: apiKey}); err != nil {
		return Target{}, fmt.Errorf("--api-key: %w", err)
	}
	return Target{Name: base.Host, Instances: []*url.URL{base}, APIKey: strings.TrimSpace(apiKey)}, nil
}
