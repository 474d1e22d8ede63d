//! A board in plain text, or as a link.

use shakmaty::{Board, Color, File, Rank, Square};

use crate::store::CardRow;

/// The address of Lichess's analysis board, with the position before a card's move.
pub fn analysis_board(CardRow { variant, fen, color, .. }: &CardRow) -> String {
    format!("https://lichess.org/analysis/{variant}/{}?color={color}", fen.replace(' ', "_"))
}

/// White's pieces are in capitals, and `bottom`'s side is nearest the reader.
pub fn diagram(board: &Board, bottom: Color) -> String {
    let (mut ranks, mut files) = (Rank::ALL, File::ALL);
    match bottom {
        Color::White => ranks.reverse(),
        Color::Black => files.reverse(),
    }
    let row = |label: char, cell: &dyn Fn(File) -> char| {
        files.iter().fold(format!("{label} "), |row, &file| format!("{row} {}", cell(file))) + "\n"
    };
    let piece = |square: Square| board.piece_at(square).map_or('.', |piece| piece.char());
    let rows = ranks.map(|rank| row(rank.char(), &|file| piece(Square::from_coords(file, rank))));
    rows.concat() + &row(' ', &File::char)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chosen_side_is_at_the_bottom() {
        let white = diagram(&Board::new(), Color::White);
        assert!(white.ends_with("1  R N B Q K B N R\n   a b c d e f g h\n"), "{white}");
        let black = diagram(&Board::new(), Color::Black);
        assert!(black.ends_with("8  r n b k q b n r\n   h g f e d c b a\n"), "{black}");
    }
}
