package app

import (
	"slices"

	"github.com/orderd/orderd/domain"
)

// A priority says which of a lane's queues a job joins.
type priority int

const (
	// urgent is for steps and expiry, which finish what was already promised.
	urgent priority = iota
	// ordinary is for new orders and stock.
	ordinary

	priorities
)

// A queue holds jobs in order of arrival.
type queue struct {
	jobs []*job
	size int
}

func (q *queue) push(j *job) {
	q.jobs = append(q.jobs, j)
	q.size += j.size
}

func (q *queue) pushFront(j *job) {
	q.jobs = slices.Insert(q.jobs, 0, j)
	q.size += j.size
}

func (q *queue) pop() *job {
	j := q.jobs[0]
	q.jobs[0] = nil
	q.jobs = q.jobs[1:]
	q.size -= j.size
	return j
}

// commits returns how many full commits the queue holds.
func (q *queue) commits(maxBatch int) int {
	return max(len(q.jobs)/maxBatch, q.size/domain.MaxChangeSize)
}
