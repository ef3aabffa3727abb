// Counts the k-mers of a read in memory, from C++ with smart pointers.
#include <bioopt/bioopt.h>

#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>

namespace
{

void check(bioopt_status status)
{
    if (status != BIOOPT_OK) {
        std::cerr << bioopt_last_error() << '\n';
        std::exit(EXIT_FAILURE);
    }
}

template <typename Handle, typename Create, typename... Arguments>
std::unique_ptr<Handle, void (*)(Handle *)> make(void (*destroy)(Handle *), Create create,
                                                 Arguments... arguments)
{
    Handle *handle = nullptr;
    check(create(arguments..., &handle));
    return {handle, destroy};
}

} // namespace

int main()
{
    const std::string fasta = ">read\nAACGTT\n";
    const auto sheet = make(bioopt_sheet_destroy, bioopt_sheet_create);
    check(bioopt_sheet_add_sample(sheet.get(), "s", nullptr));
    check(bioopt_sheet_add_bytes(sheet.get(), "s", fasta.data(), fasta.size(), BIOOPT_MATE_AUTO));

    const auto options = make(bioopt_options_destroy, bioopt_count_options_create);
    check(bioopt_options_set_int(options.get(), "k", 3));
    const auto run = make(bioopt_run_destroy, bioopt_count_start, sheet.get(), options.get());
    check(bioopt_run_finish(run.get()));

    const auto counts = make(bioopt_matrix_destroy, bioopt_count_result, run.get());
    const auto dump =
        make(bioopt_buffer_destroy, bioopt_matrix_dump, counts.get(), nullptr, 0U, 9U);
    const char *text = nullptr;
    check(bioopt_buffer_view(dump.get(), &text, nullptr));
    std::cout << text;
}
