package mirror_test

import (
	"fmt"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/orderd/orderd/adapters/memory"
	"github.com/orderd/orderd/adapters/redis"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/mirror"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

func rolledBackRedisOpensTasks(s *scene) {
	server := testbed.Redis(s, "--appendonly", "no")
	connect := func() {
		store, err := redis.Open(s.Context(), redis.Config{URL: server.URL, AcceptDataLoss: true})
		s.must(err)
		s.Cleanup(func() { _ = store.Close() })
		s.serve(store)
	}
	connect()
	s.stock("A", "back")
	s.place("kept", "unpaid again", "paid twice")
	kept, forks := s.feed().Last, s.metric("orderd.mirror.forks")
	client := goredis.NewClient(&goredis.Options{Addr: server.Addr})
	defer client.Close()
	s.must(client.Save(s.Context()).Err())

	_, stop := s.start()
	s.place("gone", "placed again")
	s.advance(domain.Pay, "p1", "unpaid again", "paid twice")
	s.stock("phantom")
	_, err := s.service.RemoveStock(s.Context(), tenant, domain.RemovalRequest{SKU: "back"})
	s.must(err)
	s.awaitMirror()
	stop()
	read := s.feed().Last
	s.place("unmirrored")
	unmirrored, err := s.service.Order(s.Context(), tenant, idOf("unmirrored"))
	s.must(err)

	// The new history grows past the bookmark, so that only the stamps tell the two apart.
	server.Kill()
	server.Restart()
	connect()
	s.place(refs("new", 10)...)
	s.place("placed again")
	s.advance(domain.Pay, "p2", "paid twice")
	idle, err := mirror.Open(s.Context(), s.config, s.store)
	s.must(err)
	defer idle.Close()
	if consumed, err := idle.Consumed(s.Context(), tenant); consumed != 0 || err != nil {
		s.Errorf("retention may remove %d events of a forked feed: %v", consumed, err)
	}

	s.start()
	s.start()
	task := func(ref, state string) string { return fmt.Sprintf("lost_order %s %s", idOf(ref), state) }
	s.awaitTasks(task("gone", "FAILED 3"), task("placed again", "SUCCESS 0"), task("unpaid again", "FAILED 3"), task("paid twice", "FAILED 3"))
	s.awaitMirror()
	s.await("SELECT external_ref FROM {}_orders WHERE lost", "gone", "placed again")
	s.await("SELECT CONCAT_WS(' ', last_kept_event, last_read_event, '"+unmirrored.CreatedAt.Format(time.DateTime+".000")+"' BETWEEN unmirrored_from AND unmirrored_until) FROM {}_forks",
		fmt.Sprintf("%d %d 1", kept, read))
	s.awaitMetric("orderd.mirror.forks", forks+1, forks+1)
	s.awaitLog("unmirrored_until=")

	s.place("gone")
	s.advance(domain.Pay, "p1", "unpaid again")
	_, err = s.taskList().Retry(s.Context(), nil)
	s.must(err)
	s.awaitTasks(task("gone", "SUCCESS 0"), task("placed again", "SUCCESS 0"), task("unpaid again", "SUCCESS 0"), task("paid twice", "FAILED 3"))
	s.awaitMirror()
}

func emptiedStoreLosesEveryOrder(s *scene) {
	s.stock("A")
	s.place(refs("r", 600)...)
	_, stop := s.start()
	s.awaitMirror()
	stop()

	s.serve(memory.New())
	s.config.Delay = time.Hour
	s.start()
	s.awaitMirror()
	s.await("SELECT CONCAT_WS(' ', kind, expected_status, COUNT(*), COUNT(DISTINCT biz_id)) FROM {tasks} GROUP BY kind, expected_status", "lost_order created 600 600")
	s.await("SELECT CONCAT(last_kept_event, ' ', last_read_event) FROM {}_forks", "0 601")
}

func orderThatMovedOnIsALossToo(s *scene) {
	s.stock("A")
	s.place("r")
	s.advance(domain.Pay, "p", "r")
	s.store = shortFeed{s.store, 2}
	_, stop := s.start()
	s.await("SELECT seq FROM {}_bookmarks", "2")
	stop()

	s.serve(memory.New())
	s.start()
	s.await("SELECT CONCAT_WS(' ', kind, biz_id, expected_status, payment_ref, status) FROM {tasks}", fmt.Sprintf("lost_order %s paid p FAILED", idOf("r")))
}

func retiredOrdersAreNoLossInAFork(s *scene) {
	const lost = "SELECT external_ref FROM {}_orders WHERE lost"
	s.stock("A")
	s.place("retired", "open", "ended later")
	s.advance(domain.Cancel, "", "retired")
	m, stop := s.start()
	s.awaitMirror()
	s.must(s.retireAll(m.Consumed))
	s.advance(domain.Cancel, "", "ended later")
	s.awaitBookmark()
	stop()

	// The new history ends an order under a number that the old one had trimmed.
	s.serve(memory.New())
	s.stock("A")
	s.place("new")
	s.advance(domain.Cancel, "", "new")
	_, stop = s.start()
	s.awaitBookmark()
	s.awaitFullCheck()
	s.await(lost, "open", "ended later")
	stop()

	s.serve(memory.New())
	s.start()
	s.awaitBookmark()
	s.await(lost, "open", "ended later", "new")
	s.await("SELECT biz_id FROM {tasks}", idOf("open").String(), idOf("ended later").String(), idOf("new").String())
}
