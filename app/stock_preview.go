package app

import (
	"context"

	"github.com/orderd/orderd/domain"
)

// PreviewStocks returns what [Service.SetStocks] would answer now, and writes nothing.
// It holds up no write, so the answers may rest on several versions of the tenant.
func (s *Service) PreviewStocks(ctx context.Context, tenant domain.Tenant, requests []domain.StockRequest) ([]Answer, error) {
	if err := checkBatchSize(len(requests)); err != nil {
		return nil, err
	}
	return read(ctx, s, tenant, func(ctx context.Context) ([]Answer, error) {
		answers := make([]Answer, len(requests))
		var commands []domain.Command
		var open []*Answer // one for each command
		prepare := s.stockPreparer(ctx, tenant)
		for i := range requests {
			command, err := prepare(&requests[i])
			answers[i].Err = err
			if err == nil {
				commands = append(commands, command)
				open = append(open, &answers[i])
			}
		}
		ledger := domain.NewLedger(0, s.options.Policy, len(commands))
		load := s.loader(ctx, tenant)
		for i, command := range commands {
			// The first load is for them all. A command that sets components can make a later one miss more.
			wanted := commands[i : i+1]
			if i == 0 {
				wanted = commands
			}
			for keys := ledger.Missing(wanted...); keys.Len() > 0; keys = ledger.Missing(wanted...) {
				found, err := load(keys)
				if err != nil {
					return nil, err
				}
				ledger.Fill(found, s.Now())
			}
			open[i].Result, open[i].Err = ledger.Apply(command)
		}
		return answers, ledger.Err()
	})
}
