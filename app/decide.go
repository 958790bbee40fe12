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

// decideBatch answers the jobs that fit in one commit, and returns how many those are.
func (s *Service) decideBatch(ctx context.Context, load commit.Load, ledger *domain.Ledger, batch []*job) (int, error) {
	commands := make([]domain.Command, len(batch))
	for i, j := range batch {
		commands[i] = j.command
	}
	fitted, err := s.fillLedger(ctx, load, ledger, commands)
	if err != nil {
		return 0, err
	}
	mixed := !onlyNewOrders(batch)
	size := 0
	for i, j := range batch[:fitted] {
		// Any other command can change what a later one needs, and how large it is.
		if mixed {
			if _, err := s.fillLedger(ctx, load, ledger, commands[i:i+1]); err != nil {
				return 0, err
			}
			size += ledger.Size(j.command)
		}
		if size > domain.MaxChangeSize && i > 0 {
			return i, nil
		}
		j.decide(ctx, ledger)
	}
	return fitted, nil
}

func onlyNewOrders(batch []*job) bool {
	for _, j := range batch {
		if _, isNewOrder := j.command.(*domain.Placement); !isNewOrder {
			return false
		}
	}
	return true
}

// decide runs again after a lost race, but never once the caller has been told that time is up.
func (j *job) decide(ctx context.Context, ledger *domain.Ledger) {
	if err := j.abandoned(); err != nil {
		j.answer = Answer{Err: unavailable(err)}
		return
	}
	if j.caller.Admit != nil {
		if err := j.caller.Admit(ctx, ledger.Epoch()); err != nil {
			j.answer = Answer{Err: err}
			return
		}
	}
	j.answer.Result, j.answer.Err = ledger.ApplyAs(j.caller.Actor, j.command)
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
		ledger.Fill(found, s.now())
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
