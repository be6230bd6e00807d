//! Tournaments held against exact probabilities.

use super::*;
use crate::tables::Cell;
use crate::{Agent, Convention, Forfeit, Game, Job, Move, Position, Turn};

/// From `start`, or else from small starts drawn at random.
fn tournament(game: &Game, agents: &[&str], start: &str, seats: Seats, games: u64) -> Tournament {
    let entrants = agents.iter().map(|name| name.parse().unwrap());
    let entered = Tournament::new(game.clone()).enter(entrants).seats(seats).games(games).seed(1);
    match start.parse() {
        Ok(start) => entered.start(start),
        Err(_) => entered.within(Bounds::of(game, 1..=5).piles(2..=3).unequal(true)),
    }
}

fn nim() -> Game {
    "nim".parse().unwrap()
}

fn played(tournament: Tournament) -> Results {
    tournament.play(&Job::new()).unwrap()
}

#[test]
fn exact_odds_match_known_fractions() {
    for (agents, start, seats, wanted) in [
        (["random", "optimal"], "3 4 5", Seats::Fixed, 12211.0 / 1_814_400.0),
        (["random", "optimal"], "1 2 4", Seats::Swap, 1.0 / 70.0),
        (["random", "random"], "3 4 5", Seats::Fixed, 0.5),
        (["noisy:0.2", "optimal"], "4", Seats::Fixed, 0.8 + 0.2 / 4.0),
        (["tricky", "random"], "2 2", Seats::Fixed, 2.0 / 3.0),
    ] {
        let exact = played(tournament(&nim(), &agents, start, seats, 2).exact(true)).pairings()[0].exact.unwrap();
        assert!((exact - wanted).abs() < 1e-12, "{agents:?} from {start}: {exact}");
    }
}

#[test]
fn random_nim_has_the_same_results_whether_or_not_its_moves_are_kept() {
    // These have so many different games that fingerprints soon stop.
    for start in ["10 20 30", "1 3 5 7 0", "1 2 3 4 5 6 7"] {
        let job = Job::new();
        let arena = tournament(&nim(), &["random", "random"], start, Seats::Swap, 10_000).prepare(&job).unwrap();
        let (bare, kept) = (arena.run().play(&job).unwrap(), arena.run().moves(|_| Ok(())).play(&job).unwrap());
        assert_eq!(serde_json::to_value(bare).unwrap(), serde_json::to_value(kept).unwrap(), "{start}");
    }
}

fn assert_near_the_exact_odds(tournament: Tournament) {
    let results = played(tournament.exact(true));
    for pairing in results.pairings() {
        let (rate, exact) = (pairing.rounds.win_rate().value, pairing.exact.unwrap());
        let deviation = (exact * (1.0 - exact) / pairing.games() as f64).sqrt();
        assert!(
            (rate - exact).abs() <= 4.5 * deviation + 1e-9,
            "{}: {:?}: {rate}, {exact}",
            results.game(),
            pairing.agents
        );
    }
}

#[test]
fn play_converges_on_the_exact_odds() {
    let agents = ["random", "noisy:0.3", "greedy", "tricky", "minimax:2", "qlearn:50"];
    for (name, convention, only) in [
        ("lasker", Convention::Normal, None),
        ("zero-move", Convention::Misere, Some(Side::Lost)),
        ("nim", Convention::Misere, Some(Side::Won)),
    ] {
        let game = name.parse::<Game>().unwrap().with_convention(convention);
        assert_near_the_exact_odds(tournament(&game, &agents, "", Seats::Fixed, 3000).only(only));
    }
}

#[test]
fn intervals_cover_the_exact_odds_95_times_in_100() {
    for agents in [["random", "optimal"], ["noisy:0.2", "noisy:0.3"]] {
        let job = Job::new();
        let mut arena = tournament(&nim(), &agents, "", Seats::Swap, 300).exact(true).prepare(&job).unwrap();
        let mut covers = |seed| {
            arena.plan.seed = seed;
            let pairing = &arena.run().play(&job).unwrap().pairings()[0].clone();
            let rate = pairing.rounds.win_rate();
            (rate.low..=rate.high).contains(&pairing.exact.unwrap())
        };
        let covered = (0..1000).filter(|&seed| covers(seed)).count();
        assert!((925..975).contains(&covered), "{agents:?}: {covered} of 1,000");
    }
}

#[test]
fn grades_count_what_bouton_s_rule_says_of_the_moves() {
    let (job, mut games, mut moves) = (Job::new(), Table::new(), Table::new());
    let arena = tournament(&nim(), &["random", "noisy:0.5"], "", Seats::Swap, 400).prepare(&job).unwrap();
    let keep = |table: &mut Table, rows: &Table| {
        table.clone_from(rows);
        Ok(())
    };
    arena.run().games(|rows| keep(&mut games, rows)).moves(|rows| keep(&mut moves, rows)).play(&job).unwrap();
    let rows = |table: &Table| serde_json::from_value::<Vec<serde_json::Value>>(serde_json::json!(table)).unwrap();
    let is_won = |text: &serde_json::Value| {
        text.as_str().unwrap().parse::<Position>().unwrap().sizes().fold(0, |sum, size| sum ^ size) != 0
    };
    let moves = rows(&moves);
    assert_eq!(games.height(), 400);
    for (game, plies) in rows(&games).iter().zip(moves.chunk_by(|one, next| one["game"] == next["game"])) {
        assert_eq!([&game["start_won"], &game["first_won"]], [is_won(&game["start"]), plies.len() % 2 == 1]);
        for (seat, name) in ["first", "second"].into_iter().enumerate() {
            let chances = || plies.iter().skip(seat).step_by(2).filter(|ply| is_won(&ply["before"]));
            let blunders: Vec<_> = chances().filter(|ply| is_won(&ply["after"])).map(|ply| &ply["ply"]).collect();
            assert_eq!(game[format!("{name}_winning_positions")], chances().count());
            assert_eq!(game[format!("{name}_blunders")], blunders.len());
            assert_eq!(game[format!("{name}_earliest_blunder")], serde_json::json!(blunders.first()));
        }
    }
}

#[test]
fn an_exam_on_all_unequal_piles_asks_about_no_equal_ones() {
    let exam = Exam::new(nim()).enter(["random".parse().unwrap()]).within(Bounds::of(&nim(), 1..=5).unequal(true));
    assert_eq!(exam.run(&Job::new()).unwrap().grades()[0].positions(), 5 * 4 * 3);
}

#[test]
fn a_cancelled_run_keeps_an_unbroken_first_part() {
    let (job, mut seen) = (Job::new(), 0);
    let arena = tournament(&nim(), &["random"; 2], "1 2", Seats::Swap, Tournament::MOST_GAMES).prepare(&job).unwrap();
    let cancel = |rows: &Table| {
        for number in rows.column("game").unwrap().cells() {
            seen += 1;
            assert_eq!(number, Cell::Count(seen));
        }
        job.cancel();
        Ok(())
    };
    let results = arena.run().games(cancel).play(&job).unwrap();
    assert!(results.games() == seen && !results.is_complete());
}

#[test]
fn an_illegal_move_forfeits() {
    struct Cheat;
    impl Agent for Cheat {
        fn choose(&mut self, turn: &mut Turn<'_>) -> std::result::Result<Move, Forfeit> {
            Ok(turn.game().move_to(&Position::new([99]), &Position::new([50])).unwrap())
        }
    }
    let tournament = Tournament::new("misere".parse().unwrap()).agent("cheat", || Cheat).built_in("random").unwrap();
    let standings = tournament.games(9).run(&Job::new()).unwrap();
    assert_eq!((standings[0].wins(), standings[1].wins()), (0, 10));
}
