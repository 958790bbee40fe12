package e2e_test

import (
	"testing"

	"github.com/orderd/orderd/internal/testkit/testbed"
)

func TestMain(m *testing.M) { testbed.ShareServers(m) }
