package faults_test

import (
	"fmt"
	"math"
	"time"
)

// networkFaults strike between the instances and any store.
func networkFaults() []fault {
	return []fault{
		{"the network to the store hangs", hangNetwork},
		{"connections are reset", resetConnections},
		{"the reply to a commit is lost", loseReply},
		{"the reply to a commit is late", delayReply},
		{"a commit arrives after its re-send and newer ones", delayFirstCopy},
	}
}

func hangNetwork(r *run) {
	for _, in := range r.instances {
		in.proxy.Hang()
	}
	r.awaitMore(turnedAway, r.instances...)
	for _, in := range r.instances {
		in.proxy.Heal()
	}
}

// resetConnections cuts each instance off just as it commits.
func resetConnections(r *run) {
	for _, in := range r.instances {
		commit := in.tap.catch()
		before := in.tap.accepted.Load()
		commit.deliver()
		in.proxy.ResetConnections()
		r.await(in.String()+" to connect again", func() error { return atLeast("connections", int(in.tap.accepted.Load()-before), 1) })
	}
}

// untilResent repeats an attack on one commit until the victim's metrics say that it had to send one again.
func (r *run) untilResent(attack func(*instance, *caughtCommit)) {
	victim := r.anyInstance()
	r.await("a commit with an unknown outcome", func() error {
		before := victim.resends(r.t.Context())
		attack(victim, victim.tap.catch())
		r.awaitMore(committed, victim)
		return atLeast("re-sent commits", victim.resends(r.t.Context())-before, 1)
	})
}

func loseReply(r *run) {
	r.untilResent(func(victim *instance, commit *caughtCommit) {
		victim.proxy.DropReplies()
		commit.deliver()
		time.Sleep(linger)
		victim.proxy.Heal()
	})
}

// delayReply is late by more than the half of its time that orderd gives a first copy.
func delayReply(r *run) {
	r.untilResent(func(victim *instance, commit *caughtCommit) {
		victim.proxy.DelayReplies(r.requestTimeout)
		commit.deliver()
		time.Sleep(r.requestTimeout * 2 / 3)
		victim.proxy.Heal()
	})
}

func delayFirstCopy(r *run) {
	r.untilResent(func(_ *instance, commit *caughtCommit) {
		commit.hangUp()
		r.awaitMore(committed, r.instances...)
		commit.deliver()
	})
}

// lateResend lets the first copy through unanswered, and holds the second back.
// It is not for MySQL, where a second copy ends at its guard and has no records to be caught by.
var lateResend = fault{"a re-sent commit arrives after newer ones", func(r *run) {
	r.untilResent(func(victim *instance, first *caughtCommit) {
		caught := victim.tap.arm()
		first.hangUp()
		first.deliver()
		second := caught()
		r.awaitMore(committed, r.others(victim)...)
		second.deliver()
	})
}}

const clockJump = time.Hour

// clocksJump puts one instance ahead and another behind, then swaps them, then sets both right.
var clocksJump = fault{"clocks jump", func(r *run) {
	pair := r.others(r.anyInstance())
	for _, jump := range []time.Duration{clockJump, -clockJump, 0} {
		skews := []float64{jump.Seconds(), -jump.Seconds()}
		for i, in := range pair {
			in.tap.clockSkew.Store(int64(skews[i]))
		}
		for i, in := range pair {
			r.await(in.String()+" to follow the clock", func() error {
				if offset := in.metric(r.t.Context(), "orderd_clock_offset"); math.Abs(offset-skews[i]) > 1 {
					return fmt.Errorf("its offset is %v s, not %v s", offset, skews[i])
				}
				return nil
			})
		}
		r.awaitMore(committed, r.instances...)
	}
}}
