package webhook

import (
	"context"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
)

// An Author is whoever makes or changes an endpoint.
type Author struct {
	Key *apikey.Key

	// Confirm returns an error if the key has been revoked. It runs inside each commit.
	Confirm func(context.Context) error
}

var nobody = Author{Key: new(apikey.Key), Confirm: func(context.Context) error { return nil }}

// As returns the service for the changes of one author.
func (s *Service) As(author Author) *Service { return &Service{Config: s.Config, author: author} }

func (s *Service) editable(tenant domain.Tenant) endpointStore {
	endpoints := endpointsOf(s.Store, tenant)
	endpoints.allow = s.author.Confirm
	return endpoints
}
