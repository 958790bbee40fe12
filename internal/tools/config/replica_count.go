package config

import (
	"errors"
	"strconv"
)

const automatic = "auto"

// A ReplicaCount is a flag's value: a number of replicas, or auto, which is the zero ReplicaCount.
type ReplicaCount struct {
	Stated bool
	Count  int
}

// Type implements [pflag.Value].
func (r *ReplicaCount) Type() string { return "int" }

func (r *ReplicaCount) String() string {
	if !r.Stated {
		return automatic
	}
	return strconv.Itoa(r.Count)
}

// Set implements [pflag.Value].
func (r *ReplicaCount) Set(word string) error {
	if word == automatic {
		*r = ReplicaCount{}
		return nil
	}
	count, err := strconv.Atoi(word)
	if err != nil || count < 0 {
		return errors.New("give a number that is not negative, or " + automatic)
	}
	*r = ReplicaCount{Stated: true, Count: count}
	return nil
}
