package app

import (
	"context"
	"math/rand/v2"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
)

func (s *Service) newLedger(commands int) *domain.Ledger {
	return domain.NewLedger(rand.Uint64(), s.options.Policy, commands)
}

// fillLedger loads what the commands need, and returns how many of them fit in
// one commit. That can fall with each round: a cancel is as big as its order.
func (s *Service) fillLedger(
	ctx context.Context, load commit.Load, ledger *domain.Ledger, commands []domain.Command,
) (int, error) {
	for {
		commands = thoseThatFit(ledger, commands)
		missing := ledger.Missing(commands...)
		if missing.Len() == 0 {
			return len(commands), nil
		}
		found, err := load(ctx, missing)
		if err != nil {
			return 0, err
		}
		ledger.Fill(found, s.Now())
		if err := ledger.Err(); err != nil {
			return 0, err
		}
	}
}

// thoseThatFit returns the leading commands that fit in one commit. The first always does.
func thoseThatFit(ledger *domain.Ledger, commands []domain.Command) []domain.Command {
	if len(commands) == 1 {
		return commands
	}
	size := 0
	for i, c := range commands {
		size += ledger.Size(c)
		if size > domain.MaxChangeSize && i > 0 {
			return commands[:i]
		}
	}
	return commands
}

// applyThoseThatFit decides the commands of a chore that commits outside the lane, and returns how many fit in one commit.
func (s *Service) applyThoseThatFit(
	ctx context.Context, load commit.Load, ledger *domain.Ledger, commands []domain.Command,
) (int, error) {
	fitted, err := s.fillLedger(ctx, load, ledger, commands)
	if err != nil {
		return 0, err
	}
	for _, command := range commands[:fitted] {
		if _, err := ledger.Apply(command); err != nil {
			return 0, err
		}
	}
	return fitted, nil
}
