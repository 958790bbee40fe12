package vendure_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

const (
	lostPayment   = "Look for a charge at the provider"
	cannotConfirm = "We cannot confirm stock right now, so you have not been charged."
)

// chargedAndRolledBack returns a buyer whose payment failed in Vendure after the provider had taken it.
func (s *shop) chargedAndRolledBack(t *testing.T, v variant) *buyer {
	b := s.atCheckout(t, v, 1)
	s.provider.duringCharge(b, func(w http.ResponseWriter) { w.WriteHeader(http.StatusBadGateway) })
	_, err := b.send(pay)
	expectError(t, err)
	expect(t, "status", s.held(t, b).Status, "paying")
	return b
}

func (s *shop) secondTryIsNoted(t *testing.T) {
	b := s.chargedAndRolledBack(t, s.stocked(t, 1))
	b.do(t, pay)
	s.expectStatus(t, b, "paid")
	s.expectNote(t, b, lostPayment)
}

func (s *shop) rollbackIsFlagged(t *testing.T) {
	v := s.stocked(t, 1)
	b := s.chargedAndRolledBack(t, v)
	s.lapse(t, b)
	s.expectProblem(t, b, lostPayment)
	s.expectStock(t, v, 1, 0)
}

// editArrivesOnce has orderd take an edit that Vendure then fails to cross off, and so sends again.
func (s *shop) editArrivesOnce(t *testing.T) {
	v := s.stocked(t, 5)
	s.awaitIdle(t)
	s.postgres.Exec(`CREATE SEQUENCE crossings;
		CREATE FUNCTION keep_once() RETURNS trigger LANGUAGE plpgsql AS
			'BEGIN RETURN CASE WHEN nextval(''crossings'') > 1 THEN OLD END; END';
		CREATE TRIGGER keep_once BEFORE DELETE ON orderd_task FOR EACH ROW WHEN (OLD.kind = 'adjustment') EXECUTE FUNCTION keep_once()`)
	s.update(t, v, "stockOnHand: 8")
	s.awaitIdle(t)
	var crossings int
	must(t, s.postgres.DB.QueryRow(`SELECT last_value FROM crossings`).Scan(&crossings))
	expect(t, "times sent", crossings, 2)
	s.expectStock(t, v, 8, 0)
}

func (s *shop) orderdIsKilled(t *testing.T) {
	v := s.stocked(t, 5)
	charged, paying, shopping := s.atCheckout(t, v, 1), s.atCheckout(t, v, 1), s.cart(t, v, 1)
	s.provider.duringCharge(charged, func(http.ResponseWriter) { s.orderd.Kill() })
	charged.do(t, pay)

	expectText(t, paying.try(t, pay).refusal(), cannotConfirm)
	expectText(t, shopping.try(t, checkOut).refusal(), cannotConfirm)
	expect(t, "charges", s.provider.chargesOf(paying, shopping), 0)
	expect(t, "stock shown from Vendure's copy", s.shown(t, v).StockLevel != "OUT_OF_STOCK", true)
	s.update(t, v, "stockOnHand: 7")
	accepted(t, s.fulfil(t, charged, 1))

	s.orderd.Restart()
	s.expectStatus(t, charged, "shipped")
	paying.do(t, pay)
	s.expectStock(t, v, 6, 1)
}

// vendureIsKilled leaves one charge unrecorded, and another's job running with more work behind it.
func (s *shop) vendureIsKilled(t *testing.T) {
	v := s.stocked(t, 5)
	recorded, lost := s.atCheckout(t, v, 2), s.atCheckout(t, v, 1)
	s.awaitIdle(t)

	// The lock stops the job between its write to orderd and crossing off its task.
	s.postgres.Exec(`CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS
			'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
		CREATE TRIGGER stall BEFORE DELETE ON orderd_task FOR EACH ROW WHEN (OLD.kind = 'order') EXECUTE FUNCTION stall()`)
	gate, err := s.postgres.DB.BeginTx(t.Context(), nil)
	must(t, err)
	_, err = gate.Exec(`SELECT pg_advisory_xact_lock(1)`)
	must(t, err)
	recorded.do(t, pay)
	s.expectStatus(t, recorded, "paid")
	accepted(t, s.fulfil(t, recorded, 1))

	s.provider.duringCharge(lost, func(http.ResponseWriter) {
		s.vendure.Kill()
		s.worker.Kill()
	})
	_, err = lost.send(pay)
	expectError(t, err)
	must(t, gate.Rollback())
	s.postgres.Exec(`DROP TRIGGER stall ON orderd_task`)
	const running = `SELECT 1 FROM job_record WHERE "queueName" = 'orderd' AND state = 'RUNNING'`
	must(t, s.postgres.DB.QueryRow(running).Scan(new(int)))
	expect(t, "shipments before the restart", len(s.held(t, recorded).Shipments), 0)
	s.lapse(t, lost)

	s.vendure = s.withPlugin(t, "both")
	s.expectStock(t, v, 4, 1)
	s.expectReopened(t, lost)
	s.expectProblem(t, lost, lostPayment)
	s.awaitIdle(t)
}

func (s *shop) orderdIsRestored(t *testing.T) {
	v := s.stocked(t, 5)
	data, backup := filepath.Join(s.orderd.Dir, "orderd-data"), filepath.Join(t.TempDir(), "backup")
	s.orderd.Kill()
	must(t, os.CopyFS(backup, os.DirFS(data)))
	s.orderd.Restart()
	b := s.buy(t, v, 2)
	accepted(t, s.moveParcel(t, accepted(t, s.fulfil(t, b, 2)), "Shipped"))
	s.expectStatus(t, b, "shipped")
	s.awaitIdle(t)

	s.orderd.Kill()
	must(t, os.RemoveAll(data))
	must(t, os.CopyFS(data, os.DirFS(backup)))
	s.orderd.Restart()
	s.expectStatus(t, b, "shipped")
	s.expectStock(t, v, 3, 0)
}
