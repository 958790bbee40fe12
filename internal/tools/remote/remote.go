// Package remote connects a command to the running service that its flags name.
package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/process/baseurl"
)

// Connect returns a client for the values of --url and --api-key. It fails at once if nothing
// answers there: the client would try again for 20 seconds, which suits an outage and not a typo.
func Connect(ctx context.Context, address, apiKey string) (*client.Client, error) {
	if _, err := baseurl.Parse(address); err != nil {
		return nil, fmt.Errorf("--url: %w", err)
	}
	service, err := client.New(address, client.Options{APIKey: apiKey})
	if err != nil {
		return nil, fmt.Errorf("--api-key: %w", err)
	}
	err = service.Alive(ctx)
	if client.CodeOf(err) == domain.NotFound {
		return nil, errors.New("--url: orderd serves nothing at that path: leave out what follows the port")
	}
	// Another refusal will do, since a proxy may pass on the API and keep the probes to itself.
	_, refused := errors.AsType[*client.Refusal](err)
	if err != nil && !refused {
		return nil, err
	}
	return service, nil
}

// Advise adds to a refusal the flag that is likely to be at fault.
func Advise(err error) error {
	refusal, refused := errors.AsType[*client.Refusal](err)
	switch {
	case !refused:
		return err
	case refusal.Status == http.StatusUnauthorized, refusal.Status == http.StatusForbidden:
		return fmt.Errorf("%w (the key comes from --api-key or ORDERD_API_KEY)", err)
	case refusal.Code == "":
		return fmt.Errorf("%w (the address comes from --url)", err)
	}
	return err
}
