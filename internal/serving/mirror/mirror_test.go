package mirror_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/otel/attribute"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/mirror"
	"github.com/orderd/orderd/internal/testkit/testbed"
	"github.com/orderd/orderd/ports"
)

// TestMirror runs its subtests one by one, because they share the log and the instruments.
func TestMirror(t *testing.T) {
	meters()
	server := testbed.MySQL(t)
	for name, test := range map[string]func(*scene){
		"FollowsAnOrdersLife":                followsAnOrdersLife,
		"InstancesApplyEachEventOnce":        instancesApplyEachEventOnce,
		"CatchesUpAfterAnOutage":             catchesUpAfterAnOutage,
		"FillsAnEmptyServerAgain":            fillsAnEmptyServerAgain,
		"RefusesWhatCannotGetBetter":         refusesWhatCannotGetBetter,
		"RepairsEditedRows":                  repairsEditedRows,
		"LeavesYoungTasksAlone":              leavesYoungTasksAlone,
		"StuckTasksHoldUpNoOtherTenant":      stuckTasksHoldUpNoOtherTenant,
		"RefusedRowFailsAndIsRetried":        refusedRowFailsAndIsRetried,
		"RetentionWaitsAndIsNoLoss":          retentionWaitsAndIsNoLoss,
		"StartsOnATrimmedFeed":               startsOnATrimmedFeed,
		"RolledBackRedisOpensTasks":          rolledBackRedisOpensTasks,
		"EmptiedStoreLosesEveryOrder":        emptiedStoreLosesEveryOrder,
		"StrayRowIsALossAndNotRepeated":      strayRowIsALossAndNotRepeated,
		"CarriesTheLargestOrdersInParts":     carriesTheLargestOrdersInParts,
		"OrderThatMovedOnIsALossToo":         orderThatMovedOnIsALossToo,
		"RetiredOrdersAreNoLossInAFork":      retiredOrdersAreNoLossInAFork,
		"DamageBecomesTasks":                 damageBecomesTasks,
		"CopyGoesPastDamage":                 copyGoesPastDamage,
		"CheckGoesPastDamage":                checkGoesPastDamage,
		"TaskHidesNoOtherKind":               taskHidesNoOtherKind,
		"OneTenantsOutageIsLoggedOnce":       oneTenantsOutageIsLoggedOnce,
		"CheckFindsAForkPastDamage":          checkFindsAForkPastDamage,
		"OutlastsASlowStore":                 outlastsASlowStore,
		"FollowsLevelsAndLocations":          followsLevelsAndLocations,
		"WhatChangesWithoutAnEventIsNoFault": whatChangesWithoutAnEventIsNoFault,
		"RepairsLevelsAndLocations":          repairsLevelsAndLocations,
		"ChecksManyLevelsInShortPages":       checksManyLevelsInShortPages,
		"DamagedDocumentsBecomeTasks":        damagedDocumentsBecomeTasks,
		"LostParcelsAndAmendmentsFail":       lostParcelsAndAmendmentsFail,
		"UpgradeFencesRelease1":              upgradeFencesRelease1,
		"NewTablesNeedNoAlter":               newTablesNeedNoAlter,
		"StopsAtANewerFormat":                stopsAtANewerFormat,
		"RowTooLargeBecomesATask":            rowTooLargeBecomesATask,
		"TheOrdersTellWhatIsOwed":            theOrdersTellWhatIsOwed,
		"DocumentedQueriesRun":               documentedQueriesRun,
		"LongestNamespaceFits":               longestNamespaceFits,
	} {
		t.Run(name, func(t *testing.T) { test(newScene(t, server)) })
	}
}

func followsAnOrdersLife(s *scene) {
	s.start()
	s.stock("A", "a", "á", "a b", `%_\'`, "gone")
	s.place("shipped", "cancelled", "open")
	s.awaitMirror()
	s.advance(domain.Pay, "p1", "shipped")
	s.advance(domain.Ship, "", "shipped")
	s.advance(domain.Cancel, "", "cancelled")
	_, err := s.service.RemoveStock(s.Context(), tenant, domain.RemovalRequest{SKU: "gone"})
	s.must(err)
	s.awaitMirror()
	s.await("SELECT CONCAT_WS(' ', external_ref, JSON_VALUE(order_lines, '$[0].quantity'), JSON_VALUE(metadata, '$.a'), ISNULL(paid_at), ISNULL(expires_at)) FROM {}_orders",
		"shipped 2 é 0 1", "cancelled 2 é 1 1", "open 2 é 1 0")
	s.awaitFullCheck()
	s.awaitTasks()
}

func longestNamespaceFits(s *scene) {
	s.config.Namespace = strings.Repeat("n", 32)
	s.stock("A")
	s.place("r")
	s.start()
	s.awaitMirror()
}

func instancesApplyEachEventOnce(s *scene) {
	proxy := s.throughProxy()
	_, stop := s.start()
	s.await("SELECT MAX(version_id) FROM {}_migrations", "3")
	s.exec("CREATE TABLE {}_writes (id VARCHAR(32))")
	s.exec("CREATE TRIGGER {}_count BEFORE INSERT ON {}_orders FOR EACH ROW INSERT INTO {}_writes VALUES (NEW.id)")
	s.start()
	s.start()
	s.stock("A")
	for round := range 12 {
		s.place(refs(fmt.Sprint(round, "-"), 100)...)
		time.Sleep(30 * time.Millisecond) // This spreads the orders over several steps.
		if round%4 == 1 {
			proxy.ResetConnections()
			stop()
			_, stop = s.start()
		}
	}
	s.awaitMirror()
	s.await("SELECT CONCAT(COUNT(*), ' ', COUNT(DISTINCT id)) FROM {}_writes", "1200 1200")
	s.awaitTasks()
}

func catchesUpAfterAnOutage(s *scene) {
	proxy := s.throughProxy()
	proxy.Cut()
	s.start()
	s.stock("A")
	for _, outage := range []string{"at the start", "later"} {
		proxy.Cut()
		s.place(refs(outage, 600)...)
		s.awaitMetric("orderd.mirror.lag", 0.5, math.Inf(1))
		proxy.Heal()
		s.awaitMirror()
		s.awaitMetric("orderd.mirror.lag", 0, 0)
	}
	s.awaitTasks()
}

func fillsAnEmptyServerAgain(s *scene) {
	s.stock("A")
	s.place("r")
	s.start()
	s.awaitMirror()
	s.exec("DROP TABLE {}_migrations, {}_orders, {}_stock, {}_commits, {}_forks, {}_locations, {}_bookmarks")
	s.awaitMirror()
}

func refusesWhatCannotGetBetter(s *scene) {
	if _, err := mirror.OpenTaskList(s.Context(), s.config); err == nil || !strings.Contains(err.Error(), "no mirror") {
		s.Errorf("a task list on a namespace with no mirror gives %v", err)
	}
	_, stop := s.start()
	s.await("SELECT MAX(version_id) FROM {}_migrations", "3")
	stop()
	s.exec("INSERT INTO {}_migrations (version_id, is_applied) VALUES (1000, TRUE)")
	if _, err := mirror.Open(s.Context(), s.config, s.store); !errors.Is(err, ports.ErrNewerFormat) {
		s.Errorf("newer tables give %v", err)
	}
	if _, err := mirror.Open(s.Context(), mirror.Config{DSN: "user:hunter2/orderd"}, s.store); err == nil || strings.Contains(err.Error(), "hunter2") {
		s.Errorf("a malformed DSN gives %v", err)
	}
}

func repairsEditedRows(s *scene) {
	s.start()
	s.stock("A", "B")
	s.stock(refs("C", 300)...)
	s.place(refs("r", 300)...)
	s.awaitMirror()
	s.exec("UPDATE {}_orders SET status = 'paid' WHERE external_ref = 'r0'")
	s.exec("UPDATE {}_orders SET metadata = '{ }' WHERE external_ref = 'r150'")
	s.exec("DELETE FROM {}_orders WHERE external_ref = 'r299'")
	s.exec("UPDATE {}_stock SET reserved = 7 WHERE sku = 'C99'")
	s.exec("UPDATE {}_stock SET sku = 'Z' WHERE sku = 'B'")
	mended := func(ref string) string { return fmt.Sprintf("order_mismatch %s SUCCESS 0", idOf(ref)) }
	s.awaitTasks(mended("r0"), mended("r150"), mended("r299"), "stock_mismatch C99 SUCCESS 0", "stock_mismatch B SUCCESS 0", "stock_mismatch Z SUCCESS 0")
	s.awaitMirror()
	s.await("SELECT COUNT(DISTINCT metadata) FROM {}_orders", "1")
}

func (s *scene) addTask(tenant domain.Tenant, sku string, hoursOld int) {
	s.exec(fmt.Sprintf(`INSERT INTO compensation_task SET namespace = '%s', tenant = '%s', kind = 'stock_mismatch', biz_id = '%s',
		expected_status = '', payment_ref = '', status = 'PENDING', retry_count = 0, detail = '', last_error = '',
		created_at = UTC_TIMESTAMP() - INTERVAL %d HOUR`, s.config.Namespace, tenant, sku, hoursOld))
}

// A tenant without a bookmark cannot be worked on, like one whose server is down.
func stuckTasksHoldUpNoOtherTenant(s *scene) {
	s.stock("A")
	s.start()
	s.awaitMirror()
	for _, sku := range refs("S", 101) { // more than the worker takes at once
		s.addTask("stuck", sku, 1)
	}
	s.addTask(tenant, "A", 1)
	s.await("SELECT DISTINCT tenant, status FROM {tasks}", "shop SUCCESS", "stuck PENDING")
}

func leavesYoungTasksAlone(s *scene) {
	s.stock("A")
	s.start()
	s.awaitMirror()
	s.addTask(tenant, "young", -1)
	s.addTask(tenant, "old", 1)
	s.awaitMetric("orderd.compensation.tasks", 1, 1, attribute.String("status", "SUCCESS"))
	s.awaitTasks("stock_mismatch young PENDING 0", "stock_mismatch old SUCCESS 0")
}

func refusedRowFailsAndIsRetried(s *scene) {
	const reversing = "B\u202e"
	s.stock("A")
	s.start()
	s.awaitMirror()
	s.exec("ALTER TABLE {}_orders ADD CONSTRAINT {}_picky CHECK (external_ref <> 'r3')")
	s.exec("ALTER TABLE {}_stock ADD CONSTRAINT {}_fussy CHECK (sku = 'A')")
	s.stock(reversing)
	s.place(refs("r", 8)...)
	s.awaitTasks(fmt.Sprintf("order_mismatch %s FAILED 3", idOf("r3")), "stock_mismatch "+reversing+" FAILED 3")
	s.await("SELECT COUNT(*) FROM {}_orders", "7")
	s.awaitLog("a compensation task failed")
	s.awaitMetric("orderd.compensation.tasks", 2, 2, attribute.String("status", "FAILED"))

	taskList := s.taskList()
	var table strings.Builder
	s.must(taskList.Print(s.Context(), &table, []string{"failed"}))
	if text := table.String(); !strings.Contains(text, `"B\u202e"`) || strings.Contains(text, reversing) || !strings.Contains(text, "_picky") {
		s.Errorf("the list is\n%s", text)
	}
	if _, err := taskList.Retry(s.Context(), []uint64{1 << 40}); err == nil {
		s.Error("a task that does not exist was retried")
	}
	s.exec("ALTER TABLE {}_orders DROP CONSTRAINT {}_picky")
	s.exec("ALTER TABLE {}_stock DROP CONSTRAINT {}_fussy")
	if count, err := taskList.Retry(s.Context(), nil); err != nil || count != 2 {
		s.Fatalf("Retry gives %d, %v", count, err)
	}
	s.awaitTasks(fmt.Sprintf("order_mismatch %s SUCCESS 0", idOf("r3")), "stock_mismatch "+reversing+" SUCCESS 0")
	s.awaitMirror()
}

func retentionWaitsAndIsNoLoss(s *scene) {
	s.stock("A")
	s.place("ended", "open")
	m, stop := s.start()
	s.awaitMirror()
	stop()
	read := s.feed().Last
	s.advance(domain.Cancel, "", "ended")

	idle, err := mirror.Open(s.Context(), s.config, s.store)
	s.must(err)
	defer idle.Close()
	s.must(s.retireAll(idle.Consumed))
	if err := s.retireAll(m.Consumed); err == nil || s.feed().Trimmed.Seq != read {
		s.Fatalf("retention trimmed up to %d of %d events read, and without MySQL gave %v", s.feed().Trimmed.Seq, read, err)
	}

	s.start()
	s.awaitMirror()
	s.must(s.retireAll(idle.Consumed))
	s.awaitFullCheck()
	s.place("ended") // This is a new order, because the first is forgotten.
	s.await("SELECT CONCAT_WS(' ', external_ref, status, lost) FROM {}_orders", "ended cancelled 0", "ended created 0", "open created 0")
	s.awaitFullCheck()
	s.awaitTasks()
}

func startsOnATrimmedFeed(s *scene) {
	s.stock("A")
	s.stock(refs("B", 300)...)
	s.place(refs("r", 600)...)
	s.advance(domain.Cancel, "", "r1")
	s.must(s.retireAll(nil))
	s.advance(domain.Pay, "p", "r2")
	s.start()
	s.awaitMirror()
	s.await("SELECT COUNT(*) FROM {}_orders", "599")
	s.awaitTasks()
}

func strayRowIsALossAndNotRepeated(s *scene) {
	s.stock("A")
	s.place("r")
	s.start()
	s.awaitMirror()
	s.exec("UPDATE {}_orders SET id = 'edited'")
	mended := fmt.Sprintf("order_mismatch %s SUCCESS 0", idOf("r"))
	s.awaitTasks(mended, "lost_order edited FAILED 3")
	_, err := s.taskList().Resolve(s.Context(), nil)
	s.must(err)
	s.awaitFullCheck()
	s.awaitTasks(mended, "lost_order edited SUCCESS 3")
}

func carriesTheLargestOrdersInParts(s *scene) {
	sku := strings.Repeat(`"`, 128)
	s.stock(sku)
	for _, ref := range refs("r", 12) {
		order := request(ref)
		order.Lines = slices.Repeat([]domain.Line{{SKU: sku, Quantity: 1}}, domain.MaxLines)
		_, err := s.service.PlaceOrder(s.Context(), tenant, order)
		s.must(err)
	}
	s.start()
	s.await("SELECT CONCAT(COUNT(*), ' ', MIN(JSON_LENGTH(order_lines))) FROM {}_orders", "12 500")
}
