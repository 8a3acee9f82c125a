//! In Themis's words where it has them.

use super::Phrases;
use crate::base::wording::printable;
use crate::model::{Ending, Mismatch, Reason, Remark, Verdict};

pub const PHRASES: Phrases = Phrases {
    code: "vi",
    ranking: "Bảng xếp hạng",
    summary: "Tổng hợp điểm",
    details: "Chi tiết chấm",
    rank: "Hạng",
    contestant: "Mã thí sinh",
    total: "Tổng điểm",
    problem: "Bài",
    source: "Bài làm",
    test: "Test",
    subtask: "Subtask",
    verdict: "Kết quả",
    points: "Điểm",
    out_of: "Điểm tối đa",
    time: "Thời gian",
    memory: "Bộ nhớ",
    note: "Ghi chú",
    handed_in: "Số bài nộp",
    solved: "Giải trọn",
    missing: "không nộp bài",
    compile_error: "lỗi dịch",
    short_compile_error: "Lỗi dịch",
    ungraded: "chưa chấm được, do lỗi của bộ test hoặc máy chấm",
    partly_ungraded: "có test chưa chấm được, do lỗi của bộ test hoặc máy chấm",
    partly_right: "đúng một phần",
    needs: "cần đúng hết",
    reports_in: "Phiếu điểm của từng thí sinh ở",
    partial: "Đây chỉ là điểm của một phần các test; chạy lại với mọi test để có điểm đầy đủ",
    verdict_of,
    reason,
    remark,
    message: |_| None,
};

fn verdict_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ok | Verdict::Created | Verdict::Updated | Verdict::Unchanged => "đúng",
        Verdict::Unverified => "chưa kiểm tra",
        Verdict::WrongAnswer => "sai kết quả",
        Verdict::CompileError => "lỗi dịch",
        Verdict::Crashed => "chạy sinh lỗi",
        Verdict::TimeLimit => "quá thời gian",
        Verdict::MemoryLimit => "quá bộ nhớ",
        Verdict::OutputLimit => "in ra quá nhiều",
        Verdict::NoOutput => "không có kết quả",
        Verdict::MissingAnswer => "thiếu đáp án",
        Verdict::InvalidInput => "test không hợp lệ",
        Verdict::CheckerError => "lỗi trình chấm",
        Verdict::IoError => "lỗi máy chấm",
    }
}

fn reason(reason: &Reason) -> String {
    let place = |name: &Option<String>, stream: &str| {
        name.as_ref().map_or(stream.into(), |name| format!("tệp {name}"))
    };
    match reason {
        Reason::WrongInput(Mismatch { used, wanted }) => {
            let [used, wanted] = [used, wanted].map(|name| place(name, "bàn phím"));
            format!("chương trình đọc từ {used}, nhưng bài này phải đọc từ {wanted}")
        }
        Reason::WrongOutput(Mismatch { used, wanted }) => {
            let [used, wanted] = [used, wanted].map(|name| place(name, "màn hình"));
            format!("chương trình ghi ra {used}, nhưng bài này phải ghi ra {wanted}")
        }
        Reason::NoFile(name) => format!("chương trình không tạo tệp {name}"),
        Reason::Ended { ending: Ending::ExitCode(code), .. } => {
            format!("chương trình kết thúc với mã lỗi {code}")
        }
        _ => "hai bên chờ nhau; hãy flush sau mỗi lần in".into(),
    }
}

fn remark(remark: &Remark) -> String {
    match remark {
        Remark::PassedOver { file, chosen } => {
            format!("chấm {}, không chấm {}", printable(chosen), printable(file))
        }
        Remark::Unmatched(file) => {
            format!("{} không phải mã nguồn của bài nào, nên không được chấm", printable(file))
        }
        Remark::Executable(file) => format!("{} là tệp đã dịch, nên không được chạy", printable(file)),
        Remark::Unreadable { file, .. } => format!("không mở được {}", printable(file)),
        Remark::Link(file) => {
            format!("{} là liên kết tới tệp ở nơi khác, nên không được chấm", printable(file))
        }
    }
}
