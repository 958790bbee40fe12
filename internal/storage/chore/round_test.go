package chore_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/chore"
)

func TestARoundWorksAgainOnceTheTenantThatFailedIsDeleted(t *testing.T) {
	var log strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		tenants := []domain.Tenant{"shop"}
		chore.NewAgenda(memory.New(), time.Now, time.Second).GoRound(ctx, chore.Round{
			Least:   time.Second,
			Tenants: func(context.Context) ([]domain.Tenant, error) { return tenants, nil },
			Visit: func(context.Context, domain.Tenant) error {
				tenants = nil
				return errors.New("the tenant is going")
			},
		})
	})
	if strings.Count(log.String(), "a chore works again") != 1 {
		t.Errorf("the log is:\n%s", &log)
	}
}
