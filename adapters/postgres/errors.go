package postgres

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/orderd/orderd/internal/storage/durability"
	"github.com/orderd/orderd/ports"
)

// The server's error codes.
const (
	uniqueViolation       = "23505"
	readOnlyTransaction   = "25006"
	idleInTransaction     = "25P03"
	invalidAuthorization  = "28000"
	invalidPassword       = "28P01"
	unknownDatabase       = "3D000"
	noSchema              = "3F000"
	deadlock              = "40P01"
	insufficientPrivilege = "42501"
	undefinedTable        = "42P01"
	diskFull              = "53100"
	tooManyConnections    = "53300"
	lockTimeout           = "55P03"
)

var errDisconnected = errors.New("the connection to PostgreSQL broke")

// code returns the server's code for the error, and "" if it is not the server's.
func code(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// rolledBack reports whether an error shows that a transaction did not commit.
// One that ends the connection may have followed the commit, or be a pooler's.
func rolledBack(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// These classes are bad data, a constraint, the transaction's state, a rollback, a right, room, and a lock.
		ofStatement := slices.Contains([]string{"22", "23", "25", "40", "42", "53", "55"}, refusal.Code[:min(2, len(refusal.Code))])
		return ofStatement && refusal.SeverityUnlocalized == "ERROR" || refusal.Code == idleInTransaction
	}
	return errors.Is(err, errStandby) || errors.Is(err, durability.ErrRefused)
}

func interrupted(err error) bool {
	return code(err) == deadlock || code(err) == lockTimeout || errors.Is(err, errDisconnected)
}

func explain(err error) error {
	if code(err) == diskFull {
		return fmt.Errorf("%w: give PostgreSQL more disk space: %w", ports.ErrFull, err)
	}
	return err
}

// remedyFor says what to do about a failure to connect.
func remedyFor(err error) string {
	switch code(err) {
	case invalidAuthorization, invalidPassword:
		return "check the URL's user and password, and what pg_hba.conf asks of that user"
	case unknownDatabase:
		return "create the database, or correct its name in the URL"
	case tooManyConnections:
		return "close other connections, or raise the limit"
	}
	if errors.Is(err, errUnfit) {
		return "use PostgreSQL 15 or later, and a database with ENCODING 'UTF8'"
	}
	return "check that it is running and is the primary, and the address and TLS settings"
}
