package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/commit"
)

// decideBatch answers the jobs that fit in one commit. It moves them to the front of the batch, and returns how many they are.
func (s *Service) decideBatch(ctx context.Context, load commit.Load, ledger *domain.Ledger, batch []*job) (int, error) {
	commands := make([]domain.Command, len(batch))
	for i, j := range batch {
		commands[i] = j.command
	}
	fitted, err := s.fillLedger(ctx, load, ledger, commands)
	if err != nil {
		return 0, err
	}
	d := &decision{Service: s, load: load, ledger: ledger, weighs: !onlyNewOrders(batch), answered: make([]*job, 0, fitted)}
	for _, j := range batch[:fitted] {
		taken, err := d.take(ctx, j)
		if err != nil {
			return 0, err
		}
		if !taken {
			break
		}
	}
	copy(batch, append(d.answered, d.setAside...))
	return len(d.answered), nil
}

// A decision is one attempt at a batch.
type decision struct {
	*Service
	load   commit.Load
	ledger *domain.Ledger

	// Any command but a new order can change what a later one needs, and how large it is. Then each is weighed in its turn.
	weighs bool
	size   int // of all that has been weighed
	served int // the part of that which went to serving claims

	answered []*job
	setAside []*job // for the next commit, because the claims that come before them did not fit in this one
}

// take reports false if the commit has no room for the job.
func (d *decision) take(ctx context.Context, j *job) (bool, error) {
	// The entries of one request arrive together, and are decided in order.
	if n := len(d.setAside); n > 0 && d.setAside[n-1].arrived.Equal(j.arrived) {
		d.setAside = append(d.setAside, j)
		return true, nil
	}
	if d.weighs {
		size, err := d.weigh(ctx, j.command)
		if err != nil || d.size > 0 && d.size+size > domain.MaxChangeSize {
			return false, err
		}
		d.size += size
	}
	answered, err := d.decideInTurn(ctx, j)
	switch {
	case answered:
	case time.Since(j.arrived) < d.options.Timeout/2:
		d.setAside = append(d.setAside, j)
		return true, err
	default:
		j.answer = Answer{Err: ErrOverloaded}
	}
	d.answered = append(d.answered, j)
	return true, err
}

// decideInTurn first serves the claims that come before the job. It reports false if the commit has no room for them all.
func (d *decision) decideInTurn(ctx context.Context, j *job) (bool, error) {
	for {
		j.decide(ctx, d.ledger)
		postponed, is := errors.AsType[*domain.Postponement](j.answer.Err)
		if !is {
			return true, d.ledger.Err()
		}
		size, err := d.weigh(ctx, postponed.First)
		if err != nil || size > 0 && !d.makeRoom(j, size) {
			return false, err
		}
		if _, err := d.ledger.Apply(postponed.First); err != nil || size > 0 && d.size > domain.MaxChangeSize {
			return false, err
		}
	}
}

// makeRoom gives claims half of a commit at most, so that a long backlog holds up only those who want its units.
// A commit that has done nothing else always has room for one.
func (d *decision) makeRoom(j *job, size int) bool {
	if !d.weighs {
		d.weighs = true
		for _, earlier := range append(slices.Clip(d.answered), j) {
			d.size += d.ledger.Size(earlier.command)
		}
	}
	first := d.served == 0 && len(d.answered) == 0
	if !first && (d.served+size > domain.MaxChangeSize/2 || d.size+size > domain.MaxChangeSize) {
		return false
	}
	d.served += size
	d.size += size
	return true
}

// weigh loads what a command needs by now, and returns its size.
func (d *decision) weigh(ctx context.Context, command domain.Command) (int, error) {
	_, err := d.fillLedger(ctx, d.load, d.ledger, []domain.Command{command})
	return d.ledger.Size(command), err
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
