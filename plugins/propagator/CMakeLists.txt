shipped_plugin(Eigen3::Eigen)
