package primitives_test

import (
	"sync"
	"sync/atomic"
	"testing"
)

// A shelf is one SKU's stock, shared by goroutines.
type shelf interface {
	available() int64
	take() bool
}

type units int64

func (u *units) take() bool {
	if *u == 0 {
		return false
	}
	*u--
	return true
}

type mutexShelf struct {
	mu   sync.Mutex
	left units
}

func (s *mutexShelf) available() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return int64(s.left)
}

func (s *mutexShelf) take() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.left.take()
}

type rwMutexShelf struct {
	mu   sync.RWMutex
	left units
}

func (s *rwMutexShelf) available() int64 {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return int64(s.left)
}

func (s *rwMutexShelf) take() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.left.take()
}

type casShelf struct{ left atomic.Int64 }

func (s *casShelf) available() int64 { return s.left.Load() }

func (s *casShelf) take() bool {
	for left := s.left.Load(); left > 0; left = s.left.Load() {
		if s.left.CompareAndSwap(left, left-1) {
			return true
		}
	}
	return false
}

func BenchmarkLocalStockAt80PercentReads(b *testing.B) {
	b.Run("Mutex", func(b *testing.B) { browseAndBuy(b, &mutexShelf{left: units(b.N)}) })
	b.Run("RWMutex", func(b *testing.B) { browseAndBuy(b, &rwMutexShelf{left: units(b.N)}) })
	b.Run("AtomicCAS", func(b *testing.B) {
		s := new(casShelf)
		s.left.Store(int64(b.N))
		browseAndBuy(b, s)
	})
}

// browseAndBuy keeps its counts in each goroutine, since a shared counter would cost as much as what is measured.
func browseAndBuy(b *testing.B, s shelf) {
	stocked := s.available()
	var sold atomic.Int64
	b.ReportAllocs()
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		var taken int64
		for n, seen := 1, stocked; pb.Next(); n++ {
			if n%5 == 0 {
				if s.take() {
					taken++
				}
				continue
			}
			now := s.available()
			if now > seen {
				b.Errorf("the stock rose from %d to %d", seen, now)
			}
			seen = now
		}
		sold.Add(taken)
	})
	expect(b, "units left", s.available(), stocked-sold.Load())
}
