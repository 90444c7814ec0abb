//! What becomes of the jobs around one that loses the device.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use airdiff_worker::{Health, Sickness};

/// Loses the device in the launch `bad` while `slow` is in flight, and gives the results of both.
fn lose(health: &Health, symptom: Option<&str>) -> [Result<u32, Sickness>; 2] {
    let (started, has_started) = mpsc::channel();
    let (alarmed, has_alarmed) = mpsc::channel();
    let has_ended = AtomicBool::new(false);
    let examinations = AtomicU32::new(0);
    let examine = || {
        assert!(has_ended.load(Ordering::SeqCst), "an examination has the device to itself");
        examinations.fetch_add(1, Ordering::SeqCst);
        symptom.map(str::to_owned)
    };
    let results = thread::scope(|scope| {
        let has_ended = &has_ended;
        let job = move || {
            started.send(()).unwrap();
            has_alarmed.recv().unwrap();
            // The other thread is about to begin the examination, and nothing shows when it has.
            thread::sleep(Duration::from_millis(300));
            has_ended.store(true, Ordering::SeqCst);
            2
        };
        let slow = scope.spawn(|| health.watch("slow", job, |_| None, examine));
        has_started.recv().unwrap();
        let alarm = |_: &u32| {
            alarmed.send(()).unwrap();
            Some("lost".to_owned())
        };
        [health.watch("bad", || 1, alarm, examine), slow.join().unwrap()]
    });
    assert_eq!(examinations.into_inner(), 1);
    results
}

#[test]
fn every_result_counts_if_the_device_is_well() {
    let health = Health::new("GPU".to_owned(), |_| panic!("it is well"));
    assert_eq!(lose(&health, None), [Ok(1), Ok(2)]);
    assert_eq!(health.watch("later", || 3, |_| None, || unreachable!()), Ok(3));
}

#[test]
fn no_result_counts_and_no_job_starts_if_it_is_sick() {
    let health = Health::new("GPU".to_owned(), |_| ());
    let [bad, slow] = lose(&health, Some("a draw is lost"));
    assert_eq!(bad, slow);
    assert_eq!(health.watch("later", || unreachable!(), |_| None, || unreachable!()), bad);
    assert_eq!(
        bad.unwrap_err().to_string(),
        "GPU is sick, and nothing that it did since this counts: bad: lost\n\
         A known-good launch then failed too: a draw is lost\n\
         In flight:\n  slow\n  bad"
    );
}
