//! The defences that the engine tried against a line, and how each of them fails.

use shakmaty::{Chess, Move, Position, Role, Square};

use super::verify::PIECE;
use super::{Attack, MaterialWon};
use crate::chess::{
    Line, Margin, Trial, has_one_move, material_won, move_gain, points, short_mate,
    winning_captures,
};

impl Attack<'_> {
    /// A probe is shallow, so it rules a move out only if it finds it unsound twice over.
    pub(super) fn wide_margin(&self) -> Margin {
        let Margin { cp, share } = self.rules.cards.margin();
        Margin { cp: cp.saturating_mul(2), share: 2.0 * share }
    }

    /// The sound defences in place of the line's move at `at`, and that move if it was tried.
    pub(super) fn defences(&self, at: usize) -> impl Iterator<Item = &Trial> {
        self.evidence.sound_after(&self.line.moves()[..at], self.play().defence)
    }

    /// The defences at `at` that a deeper search might find sound.
    pub(super) fn plausible_defences(&self, at: usize) -> impl Iterator<Item = &Trial> {
        let path = self.line.moves().get(..at).filter(|_| self.is_tested);
        path.into_iter().flat_map(|path| self.evidence.sound_after(path, self.wide_margin()))
    }

    /// The fair line after a defence.
    pub(super) fn line_after(&self, defence: &Trial) -> Line {
        self.play().line(&self.evidence, &defence.line, defence.index + 1)
    }

    /// Whether the line's move at `at` is the only legal one, the only sound one, or a plain recapture.
    pub(super) fn is_only_defence(&self, at: usize) -> bool {
        let (line, own) = (self.line, self.line.moves()[at]);
        let mut sound = self.defences(at).peekable();
        let takes_back =
            own.to() == line.moves()[at - 1].to() && move_gain(line.position(at), own) > 0;
        has_one_move(line.position(at))
            || if sound.peek().is_some() {
                sound.all(|other| other.tried() == own)
            } else {
                takes_back
            }
    }

    /// What each plausible defence but the line's own loses, the one that scores best first.
    fn other_losses(&self) -> impl Iterator<Item = MaterialWon> {
        let own = self.line.moves().get(1).copied();
        let others = self.plausible_defences(1).filter(move |other| Some(other.tried()) != own);
        others.map(|other| self.won_after(other))
    }

    /// What the fair line after a tried move wins.
    fn won_after(&self, tried: &Trial) -> MaterialWon {
        let line = self.line_after(tried);
        MaterialWon::by(self.against, &line.moves()[..self.play().window.counted(&line)])
    }

    /// The defender chooses what to give up. This is the smallest loss of a plausible defence that
    /// keeps the main piece of `won`, if that loss is no greater, and more than `anyway`.
    pub(super) fn smaller_loss(&self, won: &MaterialWon, anyway: i32) -> Option<MaterialWon> {
        // The winner's moves after an unsound defence were not questioned, and may show too little.
        let floor = ((won.points + 1) / 2).min(PIECE).max(anyway + 1);
        let keeps_it = |loss: &MaterialWon| loss.main_points() < won.main_points();
        let smaller =
            self.other_losses().filter(|loss| (floor..=won.points).contains(&loss.points));
        let least = smaller.filter(keeps_it).min_by_key(|loss| loss.points)?;
        Some(MaterialWon { plies: won.plies, is_least: true, ..least })
    }

    /// Whether `won` is only the least that is lost. A fair line has the defence that keeps the most
    /// material, and the one that scores best may give up other pieces, or more of them.
    pub(super) fn is_only_the_least(&self, won: &MaterialWon) -> bool {
        let best = self.plausible_defences(1).next().map(Trial::tried);
        let differs = |loss: MaterialWon| {
            loss.points > won.points + 1
                || loss.points >= won.points && loss.main_points() != won.main_points()
        };
        let is_plain = won.points <= self.gain_with(0, move_gain) || won.includes(Role::Queen);
        !is_plain
            && best != self.line.moves().get(1).copied()
            && self.other_losses().next().is_some_and(differs)
            && self.other_losses().all(|loss| loss.points >= won.points)
    }

    /// Whether `won` is a piece, less a pawn that the defender picks up outside the exchange. The best
    /// defence need not take that pawn.
    pub(super) fn has_a_stray_pawn(&self, won: &MaterialWon) -> bool {
        let moves = self.line.moves();
        let is_stray = |at: usize| {
            let is_elsewhere =
                |other: Option<&Move>| other.is_none_or(|m| m.to() != moves[at].to());
            moves[at].capture() == Some(Role::Pawn)
                && is_elsewhere(moves.get(at - 1))
                && is_elsewhere(moves.get(at + 1))
        };
        won.given.taken.pawn > 0
            && won.main_points() >= Some(PIECE)
            && (1..won.plies).step_by(2).any(is_stray)
    }

    /// Whether the winner settles for `won` by choice: another move keeps a greater piece of this
    /// kind, and wins too.
    pub(super) fn could_keep(&self, role: Role, won: &MaterialWon) -> bool {
        let moves = self.line.moves();
        let mut tried =
            (2..self.counted()).step_by(2).flat_map(|at| self.evidence.after(&moves[..at]));
        Some(points(role)) > won.main_points()
            && tried.any(|own| {
                own.score.is_at_least(self.rules.tabs.still_winning_cp)
                    && self.won_after(own).includes(role)
            })
    }

    /// The move of the piece on `square` that the line has, or else the best that was tried.
    pub(super) fn flight(&self, index: usize, square: Square) -> Option<Move> {
        let (line, position) = (self.line, self.line.position(index + 1));
        let tried = self.evidence.after(&line.moves()[..=index]).map(Trial::tried);
        let mut moves = line.moves().get(index + 1).copied().into_iter().chain(tried);
        moves.find(|&m| m.from() == Some(square) && move_gain(position, m) >= 0)
    }

    /// `defence` to the move at `index`, and the capture, check, promotion or threat that answers it.
    pub(super) fn refutation(&self, index: usize, defence: Move) -> Option<Line> {
        let (line, evidence) = (self.line, &self.evidence);
        let own = Some(line).filter(|_| line.moves().get(index + 1) == Some(&defence));
        let tried = own.or(evidence.of(&line.moves()[..=index], defence).map(|trial| &trial.line));
        let mut refuted = Line::at(line.position(index + 1).clone());
        refuted.push(defence);
        let end = refuted.end().clone();
        let answer = match tried {
            Some(tried) => *tried.moves().get(index + 2)?,
            None => short_mate(&end, 2).map(|mate| mate.moves()[0]).or_else(|| {
                let (capture, gain) = winning_captures(&end).into_iter().next()?;
                (gain >= material_won(defence)).then_some(capture)
            })?,
        };
        refuted.push(answer);
        let threatens = |own: &Chess| {
            winning_captures(own).iter().any(|&(_, gain)| gain > 1) || short_mate(own, 2).is_some()
        };
        let is_a_threat = || refuted.end().clone().swap_turn().is_ok_and(|own| threatens(&own));
        let is_forcing = material_won(answer) > 0
            || refuted.end().is_check()
            || !threatens(&end) && is_a_threat();
        is_forcing.then_some(refuted)
    }
}
